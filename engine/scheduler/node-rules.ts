import type { Release } from '../config/releases.ts';
import { suitsNode } from '../model/labels.ts';
import { holds } from '../model/meta.ts';
import { tolerates } from '../model/pods.ts';
import type { Node, PodSpec, Taint } from '../model/types/index.ts';
import { labelNode, removeTaint, uncordon } from './cures.ts';
import type { CycleState, Filter } from './cycle.ts';

const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

/** The filters that look at the node alone, whatever runs on it. */
export function nodeRules({ pod, release }: CycleState): Record<'usable' | 'taints' | 'affinity', Filter> {
  const { spec } = pod;
  return {
    usable({ node, name }) {
      if (node.spec.unschedulable && !isTolerated(spec, CORDON))
        return { reasons: ['node(s) were unschedulable'], plugins: ['NodeUnschedulable'], cure: () => uncordon(name) };
      if (release.has('nodeConditionTaints')) return undefined;
      if (!holds(node.status, 'Ready')) return { reasons: ['node(s) were not ready'] };
      if (holds(node.status, 'DiskPressure')) return { reasons: ['node(s) had disk pressure'] };
      const isRefused = holds(node.status, 'MemoryPressure') && pod.status.qosClass === 'BestEffort';
      return isRefused ? { reasons: ['node(s) had memory pressure'] } : undefined;
    },
    taints(node) {
      const taint = untoleratedTaint(spec, node.node);
      return (
        taint && {
          reasons: [taintReason(taint, release)],
          plugins: ['TaintToleration'],
          cure: () => removeTaint(node.name, taint),
        }
      );
    },
    affinity({ node }) {
      if (suitsNode(spec, node)) return undefined;
      const affinity = `Pod's node affinity${release.has('affinitySelectorMessage') ? '/selector' : ''}`;
      const what = release.has('affinityMessage') ? affinity : 'node selector';
      return {
        reasons: [`node(s) didn't match ${what}`],
        plugins: ['NodeAffinity'],
        cure: () => labelNode(node, spec),
      };
    },
  };
}

export const isTolerated = ({ tolerations }: PodSpec, taint: Taint): boolean =>
  tolerations?.some((toleration) => tolerates(toleration, taint)) ?? false;

export const untoleratedTaint = (spec: PodSpec, node: Node): Taint | undefined =>
  node.spec.taints?.find((taint) => taint.effect !== 'PreferNoSchedule' && !isTolerated(spec, taint));

/** The only nodes that the pod's affinity allows, if it names them, as a DaemonSet's pods do. */
export function pinnedTo({ affinity }: PodSpec): string[] | undefined {
  const names = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms.map(
    ({ matchFields }) => {
      const lists = matchFields?.flatMap(({ operator, values = [] }) => (operator === 'In' ? [values] : []));
      return lists?.[0]?.filter((name) => lists.every((values) => values.includes(name)));
    },
  );
  return names?.every((values) => values !== undefined) ? [...new Set(names.flat())] : undefined;
}

function taintReason({ key, value = '' }: Taint, release: Release): string {
  if (release.has('failedSchedulingHidesTaint')) return 'node(s) had untolerated taint(s)';
  if (release.has('untoleratedTaintMessage')) return `node(s) had untolerated taint {${key}: ${value}}`;
  if (release.has('failedSchedulingNamesTaint'))
    return `node(s) had taint {${key}: ${value}}, that the pod didn't tolerate`;
  return "node(s) had taints that the pod didn't tolerate";
}
