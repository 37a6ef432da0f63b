import type { Node } from './types/index.ts';

/** The node's region and zone as one name. Empty if it has neither. */
export function zoneOf({ metadata: { labels } }: Node): string {
  const label = (name: string): string | undefined =>
    labels?.[`failure-domain.beta.kubernetes.io/${name}`] ?? labels?.[`topology.kubernetes.io/${name}`];
  return [label('region'), label('zone')].filter(Boolean).join('/');
}
