import { NONE } from '../../model/cells.ts';
import { groupOf, withGroup } from '../../model/group-kind.ts';
import { controllerOf } from '../../model/meta.ts';
import type { ControllerRevision } from '../../model/types/index.ts';
import { isList, valueAt } from '../../util/json.ts';
import { AGE, column, type Kind } from './kind.ts';
import { statefulSet } from './stateful-set.ts';

export const controllerRevision: Kind<ControllerRevision> = {
  names: { kind: 'ControllerRevision' },
  served: statefulSet.served,
  generation: false,
  // Upstream takes any data, but the only controllers here that read it expect a template.
  validate(root, { data }) {
    if (!isList(valueAt(data, 'spec', 'template', 'spec', 'containers')))
      root.at('data').required('must hold a pod template');
  },
  columns: [column('Controller', controllerText), column('Revision', ({ revision }) => revision), AGE],
};

function controllerText(revision: ControllerRevision): string {
  const owner = controllerOf(revision);
  return owner ? `${withGroup(owner.kind.toLowerCase(), groupOf(owner.apiVersion))}/${owner.name}` : NONE;
}
