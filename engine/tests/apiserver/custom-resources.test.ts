import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { render, Session } from '../../dashboard/index.ts';
import { run as play } from '../../index.ts';
import { peek } from '../../simulation/peek.ts';
import { pod, run, yaml } from '../run.ts';

const object = (properties, rest) => ({ type: 'object', properties, ...rest });
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const version = (spec = OPEN, rest = {}) => ({
  name: 'v1',
  served: true,
  storage: true,
  schema: { openAPIV3Schema: object({ spec, status: OPEN }) },
  ...rest,
});
const crd = (versions = [version()], { names, ...spec } = {}) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${names?.plural ?? 'caches'}.${spec.group ?? 'example.com'}` },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { plural: 'caches', kind: 'Cache', ...names },
    versions,
    ...spec,
  },
});
const cache = (spec = {}, rest = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Cache',
  metadata: { name: 'main' },
  spec,
  ...rest,
});

/** Applies the objects as one file, and then runs each command a second after the last. */
const apply = (objects, commands = [], rest = {}) =>
  run({
    ...rest,
    files: { 'a.yaml': objects, ...rest.files },
    steps: ['kubectl apply -f a.yaml', ...commands].map((command, i) => `${i}s ${command}`),
  });
const merge = (target, patch, flags = '') =>
  `kubectl patch ${target} --type=merge ${flags} -p '${JSON.stringify(patch)}'`;
const get = (target, path) => `kubectl get ${target} -o jsonpath='{${path}}'`;

describe('a definition', () => {
  test('is established under its names', () => {
    const names = { plural: 'stores', singular: 'keep', shortNames: ['ch'], categories: ['data', 'all'] };
    const { printed, objects } = apply(
      [crd(undefined, { names }), cache()],
      [
        ...['stores', 'keep', 'ch', 'Cache', 'data', 'all'].map((name) => `kubectl get ${name} -o name | tail -1`),
        'kubectl api-resources --api-group=example.com --no-headers',
      ],
    );
    expect(printed.slice(1, -1)).toEqual(Array(6).fill('cache.example.com/main'));
    expect(printed.at(-1)).toMatch(/^stores +ch +example.com\/v1 +true +Cache$/);
    expect(objects('CustomResourceDefinition')[0].status).toMatchObject({
      acceptedNames: { ...names, kind: 'Cache', listKind: 'CacheList' },
      conditions: [
        { type: 'NamesAccepted', status: 'True' },
        { type: 'Established', status: 'True' },
      ],
      storedVersions: ['v1'],
    });
  });

  test('waits for a name that another has', () => {
    const second = 'crd stores.example.com';
    const { printed } = apply(
      [crd(), crd(undefined, { names: { plural: 'stores', singular: 'store', listKind: 'Stores' } })],
      [
        get(second, '.status.conditions[*].reason'),
        'why crd/stores.example.com',
        'kubectl get stores',
        'kubectl delete crd caches.example.com',
        'kubectl get stores',
      ],
    );
    expect(printed[1]).toBe('KindConflict NotAccepted');
    expect(printed[2]).toContain('"Cache" is already in use');
    expect(printed[3]).toContain(`doesn't have a resource type "stores"`);
    expect(printed[5]).toBe('No resources found in default namespace.');
  });

  test.each([
    [{ ...crd(), metadata: { name: 'cache.example.com' } }, 'must be spec.names.plural+"."+spec.group'],
    [crd(undefined, { group: 'example' }), 'should be a domain with at least one dot'],
    [crd(undefined, { group: 'data.k8s.io' }), 'protected groups must have approval annotation'],
    [crd(undefined, { scope: 'Global' }), 'spec.scope: Unsupported value: "Global"'],
    [crd([]), 'must have exactly one version marked as storage version'],
    [crd([version(), version(OPEN, { storage: false })]), 'must contain unique version names'],
    [crd([version(OPEN, { schema: undefined })]), 'spec.versions[0].schema.openAPIV3Schema: Required value'],
    [crd([version(object({ a: {} }))]), 'properties[spec].properties[a].type: Required value'],
    [crd([version({ type: 'array' })]), 'properties[spec].items: Required value'],
    [crd([version({ type: 'integer', default: 'x' })]), 'properties[spec].default: Invalid value: "string"'],
    [
      crd([version({ type: 'object', requierd: ['a'] })]),
      'unknown field "spec.versions[0].schema.openAPIV3Schema.properties.spec.requierd"',
    ],
    [crd([version({ type: 'object', required: 'a' })]), 'cannot unmarshal string'],
  ])('is refused when it is wrong: %#', (definition, problem) => {
    expect(apply(definition).printed[0]).toContain(problem);
  });

  test('keeps its scope, and the versions that it has stored', () => {
    const target = 'crd caches.example.com';
    const { printed } = apply(crd(), [
      merge(target, { spec: { scope: 'Cluster' } }),
      merge(target, { spec: { versions: [version(OPEN, { name: 'v2' })] } }),
    ]);
    expect(printed[1]).toContain('spec.scope: Invalid value: "Cluster": field is immutable');
    expect(printed[2]).toContain('status.storedVersions[0]: Invalid value: "v1": must appear in spec.versions');
  });

  test('of the beta version is read, and prunes nothing', () => {
    const { names, group } = crd().spec;
    const validation = { openAPIV3Schema: { properties: { spec: { properties: { size: { type: 'integer' } } } } } };
    const additionalPrinterColumns = [{ name: 'Other', type: 'string', JSONPath: '.spec.other' }];
    const beta = {
      ...crd(),
      apiVersion: 'apiextensions.k8s.io/v1beta1',
      spec: { group, names, version: 'v1', validation, additionalPrinterColumns },
    };
    const { printed } = apply(
      [beta, cache({ other: 'kept' })],
      ['kubectl get caches', merge('cache main', { spec: { size: 'x' } }), 'kubectl apply -f a.yaml'],
      { kubernetes: '1.16' },
    );
    expect(printed[1]).toBe('NAME   OTHER\nmain   kept');
    expect(printed[2]).toContain('spec.size in body must be of type integer');
    expect(printed[3]).not.toMatch(/error/i);
  });

  test('says what of it is not modelled', () => {
    const spec = object(
      { a: { type: 'string', format: 'email', pattern: '^\\pL+$' } },
      { 'x-kubernetes-validations': [{ rule: 'false' }] },
    );
    const { notices, steps } = apply([
      crd([version(spec)], { conversion: { strategy: 'Webhook', webhook: {} } }),
      cache({ a: 'b' }),
    ]);
    expect(steps[0].exitCode).toBe(0);
    expect(notices).toEqual([
      'caches.example.com: objects are not checked against CEL rules (x-kubernetes-validations), the pattern ^\\pL+$, the format email.',
      'caches.example.com: its conversion webhook is not called, so a conversion changes only the apiVersion.',
      'Cache objects are stored and listed, but have no effect.',
    ]);
  });

  test('may come after its objects in a paste, whatever scope it gives them', () => {
    const { steps } = run({
      files: {
        'a.yaml': [
          cache(),
          crd([version(object({ size: { type: 'integer', default: 2 } }))], {
            scope: 'Cluster',
            names: { plural: 'stores' },
          }),
        ],
      },
      steps: ['0s kubectl apply -f a.yaml', `1s ${get('stores main -n other', '.spec.size')}`],
    });
    expect(steps[1].stdout).toBe('2');
    expect(play(yaml([crd(), cache()])).steps[0].exitCode).toBe(0);
  });
});

describe("an object's schema", () => {
  const refusal = (schema, value) =>
    apply([crd([version(object({ a: schema }))]), cache({ a: value })])
      .steps[0].stderr.trim()
      .replace('The Cache "main" is invalid: ', '');
  const [text, integer] = [{ type: 'string' }, { type: 'integer' }];
  const list = (items, rest) => ({ type: 'array', items, ...rest });

  test.each([
    [integer, 1, 1.5, 'spec.a: Invalid value: "number": spec.a in body must be of type integer: "number"'],
    [
      { type: 'number', maximum: 1, exclusiveMaximum: true },
      0.5,
      1,
      'spec.a: Invalid value: 1: spec.a in body should be less than 1',
    ],
    [{ type: 'number', multipleOf: 0.1 }, 0.3, 0.35, 'should be a multiple of 0.1'],
    [{ ...text, enum: ['', 'x'] }, '', 'y', 'spec.a: Unsupported value: "y": supported values: "", "x"'],
    [{ ...text, pattern: '^(a+)+$' }, 'aa', `${'a'.repeat(50)}b`, "spec.a in body should match '^(a+)+$'"],
    [{ ...text, maxLength: 2 }, 'éé', 'abc', 'spec.a: Too long: may not be more than 2 bytes'],
    [{ ...text, minLength: 1 }, 'a', '', 'should be at least 1 chars long'],
    [{ ...text, format: 'date-time' }, '2025-01-01T00:00:00Z', 'noon', 'must be of type date-time: "noon"'],
    [{ 'x-kubernetes-int-or-string': true }, '50%', true, 'must be of type integer,string: "boolean"'],
    [list(integer), [1], [1, null], 'spec.a[1] in body must be of type integer: "null"'],
    [list(integer, { maxItems: 1 }), [1], [1, 2], 'spec.a: Too many: 2: must have at most 1 item'],
    [list(text, { 'x-kubernetes-list-type': 'set' }), ['a', 'b'], ['a', 'a'], 'spec.a[1]: Duplicate value: "a"'],
    [
      list(OPEN, { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['k'] }),
      [{ k: 1 }, { k: 2 }],
      [{ k: 1 }, { k: 1, v: 2 }],
      'Duplicate value: {"k":1}',
    ],
    [
      { type: 'object', additionalProperties: integer },
      { x: 1 },
      { x: 'y' },
      'spec.a.x in body must be of type integer',
    ],
    [
      { ...OPEN, oneOf: [{ required: ['x'] }, { required: ['y'] }] },
      { x: 1 },
      { x: 1, y: 1 },
      '"spec.a" must validate one and only one schema (oneOf). Found 2 valid alternatives',
    ],
    [{ ...integer, anyOf: [{ maximum: 1 }, { minimum: 9 }] }, 9, 5, 'must validate at least one schema (anyOf)'],
    [{ ...integer, allOf: [{ minimum: 1 }], not: { enum: [5] } }, 4, 5, 'must not validate the schema (not)'],
    [
      { ...OPEN, 'x-kubernetes-embedded-resource': true },
      pod('p'),
      { apiVersion: 'v1' },
      'spec.a.kind: Required value',
    ],
  ])('%j takes %j, and refuses %j', (schema, good, bad, problem) => {
    expect(refusal(schema, good)).toBe('');
    expect(refusal(schema, bad)).toContain(problem);
  });

  test('fills in defaults, and prunes what it lacks', () => {
    const spec = object({
      zero: { ...integer, default: 0 },
      blank: { ...text, default: '' },
      nested: object({ on: { type: 'boolean', default: false } }, { default: {} }),
      ports: list(object({ protocol: { ...text, default: 'TCP' } })),
      nulled: { ...text, default: 'x' },
      nullable: { ...text, nullable: true, default: 'x' },
      open: OPEN,
    });
    const given = cache({ ports: [{ stray: 1 }], nulled: null, nullable: null, open: { any: [1] }, constructor: 1 });
    const commands = [
      'kubectl create -f b.yaml',
      'kubectl create --validate=warn -f b.yaml',
      get('cache main', '.spec'),
    ];
    const { printed } = apply(crd([version(spec)]), commands, { files: { 'b.yaml': given } });
    expect(printed[1]).toContain(
      'strict decoding error: unknown field "spec.ports[0].stray", unknown field "spec.constructor"',
    );
    expect(printed[2]).toContain('Warning: unknown field "spec.constructor"');
    expect(JSON.parse(printed[3])).toEqual({
      zero: 0,
      blank: '',
      nested: { on: false },
      ports: [{ protocol: 'TCP' }],
      nulled: 'x',
      nullable: null,
      open: { any: [1] },
    });
  });

  test.each([
    ['1.34', 'patched'],
    ['1.29', 'is invalid'],
  ])('that has become stricter, on %s', (kubernetes, outcome) => {
    const stricter = { spec: { versions: [version(object({ a: { ...integer, minimum: 5 }, b: integer }))] } };
    const { printed } = apply(
      [crd(), cache({ a: 1 })],
      [merge('crd caches.example.com', stricter), merge('cache main', { spec: { b: 1 } })],
      { kubernetes },
    );
    expect(printed[2]).toContain(outcome);
  });

  test('whose defaults multiply is cut off', () => {
    let schema = OPEN;
    for (let depth = 0; depth < 12; depth++) schema = list(object({ a: schema }), { default: Array(10).fill({}) });
    expect(apply(crd([version(schema)])).printed[0]).toContain('takes more than 1000000 steps');
  });

  test('of any shape is accepted or refused, and never ends the run', () => {
    const keywords =
      'type items properties additionalProperties default enum required pattern minimum oneOf not nullable'.split(' ');
    const { schema } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('object', 'array', 'string', '(', 1, true, null, OPEN),
        tie('schema'),
        fc.array(tie('value'), { maxLength: 2 }),
      ),
      schema: fc.dictionary(fc.constantFrom(...keywords), tie('value'), { maxKeys: 3, noNullPrototype: true }),
    }));
    const finishes = (rules, value) => {
      const { steps } = apply([crd([version({ ...OPEN, ...rules })]), cache(value)], ['kubectl get -f a.yaml']);
      for (const { exitCode } of steps) expect([0, 1]).toContain(exitCode);
    };
    fc.assert(fc.property(schema, schema, finishes), { seed: 1, numRuns: 40 });
  });
});

describe('an object', () => {
  const withStatus = version(OPEN, { subresources: { status: {} } });
  withStatus.schema.openAPIV3Schema.properties.status = object({ ready: { type: 'boolean' } });

  test('has its status written and checked through the subresource only', () => {
    const status = (ready) => merge('cache main', { spec: { a: 1 }, status: { ready } }, '--subresource=status');
    const { printed, objects } = apply(
      [crd([withStatus]), cache({}, { status: { ready: true } })],
      [get('cache main', '.status'), status('yes'), status(false)],
    );
    expect(printed[1]).toBe('');
    expect(printed[2]).toContain('status.ready in body must be of type boolean');
    expect(objects('Cache')).toMatchObject([{ metadata: { generation: 1 }, status: { ready: false } }]);
    expect(objects('Cache')[0].spec).toEqual({});
  });

  test('without the subresource has its status as any other field', () => {
    const change = { status: { a: 2 } };
    const { printed, objects } = apply(
      [crd(), cache({}, { status: { b: 1 } })],
      [merge('cache main', change), merge('cache main', change, '--subresource=status')],
    );
    expect(objects('Cache')).toMatchObject([{ metadata: { generation: 2 }, status: { a: 2, b: 1 } }]);
    expect(printed[2]).toContain('(NotFound)');
  });

  test('takes no strategic patch', () => {
    expect(apply([crd(), cache()], [`kubectl patch cache main -p '{"spec":{"a":1}}'`]).printed[1]).toMatch(
      /^error: application\/strategic-merge-patch\+json is not supported by example.com\/v1, Kind=Cache/,
    );
  });

  test('is scaled by kubectl and by an autoscaler', () => {
    const scale = {
      specReplicasPath: '.spec.pool.size',
      statusReplicasPath: '.status.size',
      labelSelectorPath: '.status.pods',
    };
    const size = get('cache main', '.spec.pool.size');
    const { printed, objects } = apply(
      [crd([version(OPEN, { subresources: { scale } })]), cache({}, { status: { size: 1, pods: 'app=main' } })],
      [
        'kubectl scale cache main --replicas=9',
        size,
        get('cache main --subresource=scale', '.status'),
        'kubectl autoscale cache main --max=4',
      ],
    );
    expect(printed.slice(1, 4)).toEqual(['cache.example.com/main scaled', '9', '{"replicas":1,"selector":"app=main"}']);
    expect(objects('Cache')[0].spec.pool.size).toBe(4);
  });

  test('is listed in its columns, and selected by its fields', () => {
    const columns = [
      ['Size', 'integer', '.spec.size'],
      ['Ready', 'string', '.status.conditions[?(@.type=="Ready")].status'],
      ['Hosts', 'string', '.spec.hosts'],
      ['Gone', 'string', '.spec.none[3]'],
      ['Age', 'date', '.metadata.creationTimestamp'],
    ].map(([name, type, jsonPath]) => ({ name, type, jsonPath, priority: Number(name === 'Hosts') }));
    const { printed } = apply(
      [
        crd([version(OPEN, { additionalPrinterColumns: columns, selectableFields: [{ jsonPath: '.spec.size' }] })]),
        cache({ size: 3, hosts: ['a'] }, { status: { conditions: [{ type: 'Ready', status: 'True' }] } }),
      ],
      [
        'kubectl get caches',
        'kubectl get caches -o wide --field-selector=spec.size=3',
        'kubectl get caches --field-selector=spec.size=4',
      ],
    );
    expect(printed[1]).toBe('NAME   SIZE   READY   GONE   AGE\nmain   3      True           1s');
    expect(printed[2]).toMatch(/HOSTS.*\n.*\["a"\]/);
    expect(printed[3]).toContain('No resources found');
  });

  test('is served in each version, and stored in one', () => {
    const versions = [
      version(OPEN, { name: 'v1beta1', deprecated: true }),
      version(object({ size: { type: 'integer', default: 2 } }), { storage: false }),
      version(OPEN, { name: 'v2alpha1', storage: false, served: false }),
    ];
    const [old, unserved] = ['v1beta1', 'v2alpha1'].map((name) =>
      cache({ old: true }, { apiVersion: `example.com/${name}` }),
    );
    const both = "-o jsonpath='{.apiVersion} {.spec}'";
    const { printed, objects } = apply(
      [crd(versions), old],
      [
        `kubectl get cache main ${both}`,
        `kubectl get caches.v1beta1.example.com main ${both}`,
        'kubectl apply -f a.yaml',
        'kubectl apply -f b.yaml',
        merge('cache main', { spec: { size: 3 } }),
      ],
      { files: { 'b.yaml': unserved } },
    );
    expect(printed[1]).toBe('example.com/v1 {"size":2}');
    expect(printed[2]).toBe('example.com/v1beta1 {"old":true}Warning: example.com/v1beta1 Cache is deprecated');
    expect(printed[3]).toContain('cache.example.com/main unchanged');
    expect(printed[4]).toContain('no matches for kind "Cache" in version "example.com/v2alpha1"');
    expect(objects('Cache')).toMatchObject([{ apiVersion: 'example.com/v1beta1', spec: { size: 3 } }]);
  });
});

describe('deleting a definition', () => {
  test('takes its objects along, and what they own', () => {
    const owner = {
      apiVersion: 'example.com/v1',
      kind: 'Cache',
      name: 'main',
      uid: `'$(${get('cache main', '.metadata.uid')})'`,
    };
    const { objects, printed } = apply(
      [crd(), cache(), pod('mine')],
      [
        merge('pod mine', { metadata: { ownerReferences: [owner] } }),
        'kubectl delete crd --all',
        'kubectl get caches',
        'kubectl apply -f b.yaml',
        'sleep 10',
      ],
      { files: { 'b.yaml': cache() } },
    );
    expect(printed[1]).toBe('pod/mine patched');
    expect(['CustomResourceDefinition', 'Cache', 'Pod'].flatMap((kind) => objects(kind))).toEqual([]);
    expect(printed[3]).toContain(`doesn't have a resource type "caches"`);
    expect(printed[4]).toContain('ensure CRDs are installed first');
  });

  test('waits for their finalizers, and lets no new one in', () => {
    const { printed, objects } = apply(
      [crd(), cache({}, { metadata: { name: 'held', finalizers: ['example.com/flush'] } })],
      [
        'kubectl delete crd --all --wait=false',
        'why crd/caches.example.com',
        'kubectl create -f b.yaml',
        merge('cache held', { metadata: { finalizers: null } }),
      ],
      { files: { 'b.yaml': cache() } },
    );
    expect(printed[2]).toMatch(/1 left[^]*Cache.example.com held: .*example.com\/flush/);
    expect(printed[3]).toContain('create not allowed while custom resource definition is terminating');
    expect(objects('CustomResourceDefinition', 3.9)).toHaveLength(1);
    expect(objects('CustomResourceDefinition')).toEqual([]);
  });

  test('leaves the past as it was', () => {
    const columns = { additionalPrinterColumns: [{ name: 'Size', type: 'integer', jsonPath: '.spec.size' }] };
    const session = new Session({
      format: 1,
      duration: '20s',
      files: { 'a.yaml': yaml([crd([version(OPEN, columns)]), cache({ size: 3 })]) },
      steps: [
        { at: '1s', run: 'kubectl apply -f a.yaml' },
        { at: '10s', run: 'kubectl delete crd --all' },
      ],
    });
    for (const time of [20_000, 5000]) {
      session.seek(time);
      session.work(Infinity);
    }
    const { stdout } = peek(
      'kubectl get caches; why cache/main',
      session.moment(),
      session.simulation.connection,
      new Map(),
    );
    expect(stdout).toBe('NAME   SIZE\nmain   3\nCache.example.com main: nothing is waiting.\n');
    expect(render(session, 'inspection', { kind: 'Cache.example.com', key: 'default/main' }).cells).toEqual([
      ['SIZE', '3'],
    ]);
  });
});
