import { toKey } from '../../model/meta.ts';
import type { ConfigMap, Secret } from '../../model/types/index.ts';
import { fromBase64 } from '../../util/base64.ts';
import { getOrCreate, memoized } from '../../util/memoize.ts';
import { type ConfigKind, Missing } from './config-sources.ts';
import type { KubeletContext, LocalPod } from './context.ts';

export interface ConfigReader extends LocalPod {
  /** Something that it has read has changed. */
  wakeAtResync(): void;
}

type Entry = { object?: ConfigMap | Secret; readers: Set<ConfigReader> };

/** The ConfigMaps and Secrets that a node's pods use. While the API is unreachable, it gives the last copy. */
export class ConfigCache {
  /** By kind and key. */
  private readonly entries = new Map<string, Entry>();
  private watching = false;

  constructor(private readonly kubelet: KubeletContext) {}

  /** The object's data, as text. */
  read(reader: ConfigReader, kind: ConfigKind, name: string): Map<string, string> | Missing {
    const { api, connected } = this.kubelet;
    const key = toKey(reader.pod.metadata.namespace, name);
    const entry = getOrCreate(this.entries, `${kind}/${key}`, (): Entry => ({ readers: new Set() }));
    entry.readers.add(reader);
    this.watch();
    if (connected) entry.object = api.instant.of(kind).get(key);
    return entry.object ? dataOf(entry.object) : new Missing(kind, name, `${kind.toLowerCase()} "${name}" not found`);
  }

  release(reader: ConfigReader): void {
    for (const [id, { readers }] of this.entries)
      if (readers.delete(reader) && readers.size === 0) this.entries.delete(id);
  }

  /** A change reaches a pod's volumes only with its next periodic sync. */
  private watch(): void {
    if (this.watching) return;
    this.watching = true;
    for (const kind of ['ConfigMap', 'Secret']) {
      this.kubelet.api.instant.of(kind).watch(({ key }) => {
        for (const reader of this.entries.get(`${kind}/${key}`)?.readers ?? []) reader.wakeAtResync();
      });
    }
  }
}

/** Pods that read the same version share one copy. */
const dataOf = memoized((object: ConfigMap | Secret): Map<string, string> => {
  const [plain, encoded] = object.kind === 'Secret' ? [{}, object.data] : [object.data, object.binaryData];
  const data = new Map(Object.entries<string>(plain ?? {}));
  for (const [item, text] of Object.entries(encoded ?? {})) data.set(item, fromBase64(text));
  return data;
});
