import { since, type Viewer } from '../../model/cells.ts';
import { ApiError } from '../../model/errors.ts';
import { JsonPath } from '../../model/jsonpath/index.ts';
import { JsonPathError } from '../../model/jsonpath/parse.ts';
import { isDeleting } from '../../model/meta.ts';
import { specReplicasOf } from '../../model/scale.ts';
import type { Cell } from '../../model/table.ts';
import type {
  ApiObject,
  CustomResourceDefinition,
  DefinedVersion,
  JsonSchema,
  PrinterColumn,
} from '../../model/types/index.ts';
import { sortedEntries, withSortedKeys } from '../../util/json.ts';
import { memoized } from '../../util/memoize.ts';
import { ANYTHING, conformed, schemaOfEntry } from '../extensions/pruning.ts';
import { checkValue, FORMATS } from '../extensions/validation.ts';
import { AGE, type Column, column, type Kind, NAME } from './kind.ts';

/** The kind that an established definition makes, in one of its versions. */
export function customResource(definition: CustomResourceDefinition, version: DefinedVersion): Kind {
  const { group, scope, versions } = definition.spec;
  const { kind, plural, singular, shortNames, categories } = definition.status.acceptedNames ?? definition.spec.names;
  const { subresources: { status, scale } = {}, additionalPrinterColumns, selectableFields } = version;
  const apiVersion = `${group}/${version.name}`;
  const schema = schemaOf(definition, version);
  const inVersion =
    (wanted: DefinedVersion) =>
    (object: ApiObject): ApiObject =>
      conformed({ ...object, apiVersion: `${group}/${wanted.name}` }, schemaOf(definition, wanted));
  const paths = scale && {
    specReplicas: scale.specReplicasPath.slice(1),
    statusReplicas: scale.statusReplicasPath.slice(1),
    selector: scale.labelSelectorPath?.slice(1),
  };
  return {
    names: { kind, resource: plural, singular, short: shortNames, categories },
    served: [[apiVersion]],
    clusterScoped: scope === 'Cluster',
    storedOnly: true,
    warning: () => Boolean(version.deprecated) && (version.deprecationWarning ?? `${apiVersion} ${kind} is deprecated`),
    schema,
    refusesStrategicPatch: true,
    prune: (manifest, onUnknown) => conformed(manifest, schema, onUnknown),
    statusIsPlain: !status,
    initialStatus: (given) => (status ? undefined : given),
    setDefaults: inVersion(version),
    prepareForCreate(object) {
      if (isDeleting(definition))
        throw new ApiError(
          'Forbidden',
          `${plural}.${group} "${object.metadata.name}" is forbidden: create not allowed while custom resource definition is terminating`,
        );
      return object;
    },
    validate(root, object, old, release) {
      checkValue(root, object, schema, release.has('customResourceRatcheting') ? old : undefined);
      if (paths) root.root(`.${paths.specReplicas}`).nonNegative(specReplicasOf(object, paths));
    },
    validateStatus: (root, object, old, release) =>
      checkValue(
        root.at('status'),
        object.status,
        schemaOfEntry(schema, 'status') ?? ANYTHING,
        release.has('customResourceRatcheting') ? old.status : undefined,
      ),
    toStorage: inVersion(versions.find(({ storage }) => storage) ?? version),
    fromStorage: memoized(inVersion(version)),
    scale: paths,
    selectable: selectableFields?.map(({ jsonPath }) => jsonPath.slice(1)),
    columns: [NAME, ...(additionalPrinterColumns?.map(toColumn) ?? [AGE])],
  };
}

function schemaOf({ spec }: CustomResourceDefinition, version: DefinedVersion): JsonSchema {
  const { openAPIV3Schema = ANYTHING } = version.schema ?? {};
  return {
    ...(spec.preserveUnknownFields ? keepingUnknown(openAPIV3Schema) : openAPIV3Schema),
    'x-kubernetes-embedded-resource': true,
  };
}

const keepingUnknown = memoized(({ items, properties, additionalProperties, ...rest }: JsonSchema): JsonSchema => ({
  ...rest,
  'x-kubernetes-preserve-unknown-fields': true,
  items: items && keepingUnknown(items),
  properties: Object.fromEntries(sortedEntries(properties).map(([name, child]) => [name, keepingUnknown(child)])),
  additionalProperties: typeof additionalProperties === 'object' ? keepingUnknown(additionalProperties) : undefined,
}));

const toColumn = ({ name, type, jsonPath, priority = 0 }: PrinterColumn): Column<ApiObject> =>
  column(name, (object, viewer) => toCell(firstAt(object, jsonPath), type, viewer), { wide: priority > 0 });

function firstAt(object: ApiObject, path: string): unknown {
  try {
    return new JsonPath(`{${path}}`).find(object)[0]?.[0];
  } catch (error) {
    if (error instanceof JsonPathError) return undefined;
    throw error;
  }
}

/** Empty for a value that is missing, or not of the column's type. */
function toCell(value: unknown, type: string, viewer: Viewer): Cell {
  if (typeof value === 'string' && type === 'date')
    return FORMATS.get('date-time')?.test(value) ? since(value, viewer) : '<invalid>';
  if (typeof value === 'number' && (type === 'integer' || type === 'number'))
    return type === 'integer' ? Math.trunc(value) : value;
  if (typeof value === 'boolean' && type === 'boolean') return value;
  if (value === undefined || value === null || type !== 'string') return '';
  return typeof value === 'string' ? value : JSON.stringify(withSortedKeys(value));
}
