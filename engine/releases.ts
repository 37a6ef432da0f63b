import { API } from './releases/api.ts';
import { BATCH } from './releases/batch.ts';
import { CORE } from './releases/core.ts';
import { KUBECTL } from './releases/kubectl.ts';
import { KUBELET } from './releases/kubelet.ts';
import { NODES } from './releases/nodes.ts';
import { PRINTING } from './releases/printing.ts';
import { WORKLOADS } from './releases/workloads.ts';

export interface Difference {
  /** The minor number of the first release that behaves this way by default. */
  since: number;
  /** One sentence on what is true from that release on. */
  what: string;
  /** The upstream pull request. */
  pr?: number;
}

export const DIFFERENCES = {
  ...CORE,
  ...API,
  ...WORKLOADS,
  ...BATCH,
  ...NODES,
  ...KUBELET,
  ...KUBECTL,
  ...PRINTING,
} satisfies Record<string, Difference>;

export type Behaviour = keyof typeof DIFFERENCES;
export type Behaviours = Partial<Record<Behaviour, boolean>>;

export const OLDEST_MINOR = 2;
export const NEWEST_MINOR = 34;

export const isBehaviour = (name: string): name is Behaviour => Object.hasOwn(DIFFERENCES, name);

/** Where an entry names no pull request, its link is the changelog of its release. */
export function describeDifference(name: Behaviour): { description: string; url: string } {
  const { since, what, pr }: Difference = DIFFERENCES[name];
  const page = pr ? `pull/${pr}` : `blob/master/CHANGELOG/CHANGELOG-1.${since}.md`;
  return { description: what, url: `https://github.com/kubernetes/kubernetes/${page}` };
}

/** Today's model plus the listed differences. Code asks `has` and never compares versions. */
export class Release {
  /** Such as `1.19`. */
  readonly name: string;
  private readonly enabled: ReadonlySet<Behaviour>;

  constructor(minor: number, overrides: Behaviours = {}) {
    this.name = `1.${minor}`;
    const names = Object.keys(DIFFERENCES).filter(isBehaviour);
    this.enabled = new Set(names.filter((name) => overrides[name] ?? DIFFERENCES[name].since <= minor));
  }

  has(behaviour: Behaviour): boolean {
    return this.enabled.has(behaviour);
  }
}
