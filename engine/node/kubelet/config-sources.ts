import type { Cure, Waiting } from '../../journal/entries.ts';
import { toKey } from '../../model/meta.ts';
import { allContainers } from '../../model/pods.ts';
import type { Pod, Volume } from '../../model/types/index.ts';

export type ConfigKind = 'ConfigMap' | 'Secret';

/** An object that a pod needs and that is not there, or that lacks a key. */
export class Missing {
  constructor(
    private readonly kind: ConfigKind | 'PersistentVolumeClaim',
    private readonly name: string,
    /** In upstream's words. */
    readonly message: string,
    /** Set if the object exists. */
    private readonly key?: string,
  ) {}

  explain(pod: Pod, consequence: string): Waiting {
    const { kind, name } = this;
    const because = `${consequence}: ${this.message}. The kubelet keeps trying.`;
    if (kind === 'PersistentVolumeClaim') return { because, on: [{ kind, key: toKey(pod.metadata.namespace, name) }] };
    const { label, run } = this.cure(pod, kind);
    const { namespace } = pod.metadata;
    return { because, cures: [{ label, run: namespace === 'default' ? run : `${run} -n ${namespace}` }] };
  }

  private cure(pod: Pod, kind: ConfigKind): Cure {
    const { name, key } = this;
    if (key !== undefined) {
      const patch = JSON.stringify({ [kind === 'Secret' ? 'stringData' : 'data']: { [key]: 'value' } });
      return { label: `Add the key ${key}`, run: `kubectl patch ${kind.toLowerCase()} ${name} -p '${patch}'` };
    }
    const literals = [...keysNamed(pod, kind, name)].map((named) => ` --from-literal=${named}=value`).join('');
    const generator = kind === 'Secret' ? 'secret generic' : 'configmap';
    return { label: `Create the ${kind}`, run: `kubectl create ${generator} ${name}${literals}` };
  }
}

function keysNamed({ spec }: Pod, kind: ConfigKind, name: string): Set<string> {
  const isSecret = kind === 'Secret';
  const references = allContainers(spec)
    .flatMap(({ env = [] }) => env)
    .flatMap(({ valueFrom }) => (isSecret ? valueFrom?.secretKeyRef : valueFrom?.configMapKeyRef) ?? [])
    .filter((reference) => reference.name === name);
  const items = (spec.volumes ?? [])
    .flatMap(sourcesOf)
    .map(({ secret, configMap }) => (isSecret ? secret : configMap))
    .flatMap((source) => (source?.name === name ? (source.items ?? []) : []));
  return new Set([...references, ...items].map(({ key }) => key));
}

export type Source = NonNullable<NonNullable<Volume['projected']>['sources']>[number];

/** Where in the API a volume's files come from. */
export function sourcesOf({ configMap, secret, downwardAPI, projected }: Volume): Source[] {
  if (secret) return [{ secret: { ...secret, name: secret.secretName } }];
  return configMap || downwardAPI ? [{ configMap, downwardAPI }] : (projected?.sources ?? []);
}
