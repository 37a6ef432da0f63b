import { type Key, splitKey } from '../api/meta.ts';
import type { Taint } from '../api/types/index.ts';
import type { Cure } from '../history/entries.ts';
import type { Cycle } from './cycle.ts';

const GIB = 1000 * (1 << 30);

export const uncordon = (node: string): Cure => ({ label: `Uncordon ${node}`, run: `kubectl uncordon ${node}` });

/** None for a taint that follows the node's conditions: it would come straight back. */
export function removeTaint(node: string, { key, effect }: Taint): Cure | undefined {
  if (key.startsWith('node.kubernetes.io/') && !key.endsWith('/out-of-service')) return undefined;
  return { label: `Remove the taint ${key} from ${node}`, run: `kubectl taint node ${node} ${key}:${effect}-` };
}

export function labelNode(node: string, labels: [string, string][]): Cure {
  const pairs = labels.map((pair) => pair.join('=')).join(' ');
  return { label: `Label ${node} with ${pairs}`, run: `kubectl label node ${node} ${pairs} --overwrite` };
}

/** None if the pod needs something that a new node lacks. */
export function addNode({ pod: { spec }, template, cache }: Cycle): Cure | undefined {
  const needsLabels = spec.nodeSelector ?? spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  const needsCompany = template.terms.some(
    ({ required, weight, topologyKey }) => required && (weight > 0 || topologyKey !== 'kubernetes.io/hostname'),
  );
  const needsTopology = spec.topologySpreadConstraints?.some(
    ({ topologyKey, whenUnsatisfiable }) =>
      whenUnsatisfiable === 'DoNotSchedule' && topologyKey !== 'kubernetes.io/hostname',
  );
  if (needsLabels || needsCompany || needsTopology || template.extended.some(([name]) => name !== 'ephemeral-storage'))
    return undefined;
  let number = cache.nodes.size + 1;
  while (cache.nodes.has(`node-${number}`)) number++;
  const cpu = Math.max(8, Math.ceil(template.cpu / 1000));
  const memory = Math.max(32, Math.floor(template.memory / GIB) + 1);
  return { label: 'Add a node', run: `node add node-${number} cpu=${cpu} memory=${memory}Gi` };
}

export function createClaim(key: Key): Cure {
  const { namespace, name } = splitKey(key);
  const manifest = `apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: "${name}", namespace: "${namespace}" }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }`;
  return { label: `Create the claim ${name}`, run: `kubectl create -f - <<EOF\n${manifest}\nEOF` };
}

export function patchPod(key: Key, label: string, patch: object): Cure {
  const { namespace, name } = splitKey(key);
  return {
    label,
    run: `kubectl patch pod ${name}${namespace === 'default' ? '' : ` -n ${namespace}`} --type=merge -p '${JSON.stringify(patch)}'`,
  };
}
