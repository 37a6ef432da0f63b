import { byController, byNode } from '../api/collection.ts';
import { isDeleting, isKind, splitKey, type Target, targetOf } from '../api/meta.ts';
import { isFinished } from '../api/pods.ts';
import type { ApiObject, Node, Pod } from '../api/types/index.ts';
import type { Release } from '../releases.ts';
import type { Cure, MachineState, Waiting } from './entries.ts';
import type { Moment } from './moment.ts';

/** One thing that an object waits for. `depth` is 0 for the object asked about, 1 for what that waits on, and so on. */
export interface Reason {
  target: Target;
  depth: number;
  because: string;
  /** Milliseconds from the start of the run. */
  until?: number;
  cures: Cure[];
}

const CHILD_KINDS = new Map([
  ['Deployment', 'ReplicaSet'],
  ['CronJob', 'Job'],
]);
const MOST_REASONS = 8;
/** These are taken off by the cluster itself, and removing them by hand is no cure. */
const OWN_FINALIZERS = /^(foregroundDeletion|orphan)$|kubernetes\.io\//;

/** Why nothing is happening to an object: its own waits, and then those of what it waits on. Empty when it is healthy. */
export function explain(moment: Moment, release: Release, subject: Target): Reason[] {
  const visited = new Set<string>();
  function visit(target: Target, depth: number): Reason[] {
    const id = `${target.kind}/${target.key}`;
    const object = moment.objects.of(target.kind).get(target.key);
    if (!object || visited.has(id)) return [];
    visited.add(id);
    const waits = waitsOf(object, moment, release);
    const own = waits.map(({ because, until, cures = [] }) => ({
      target,
      depth,
      because,
      until: until !== undefined && until > moment.now ? until - moment.now + moment.time : undefined,
      cures,
    }));
    const below = waits.length > 0 ? depth + 1 : depth;
    const named = waits.flatMap(({ on = [] }) => on);
    const next = named.length > 0 ? named : childrenOf(object, moment).map(targetOf);
    // Of siblings that wait for the same thing, one tells it all.
    const distinct = new Map(
      next
        .map((other) => visit(other, below))
        .toReversed()
        .map((reasons) => [reasons[0]?.because, reasons]),
    );
    return [...own, ...[...distinct.values()].toReversed().flat()];
  }
  const stopped = {
    target: subject,
    depth: 0,
    because: 'The controllers and the scheduler are stopped.',
    cures: [{ label: 'Start them', run: 'control-plane start' }],
  };
  return [...(moment.facts.controlPlane ? [] : [stopped]), ...visit(subject, 0)].slice(0, MOST_REASONS);
}

/** An object's own waits: what the components have said of it, and what a silent kubelet cannot say. */
export function waitsOf(object: ApiObject, moment: Moment, release: Release): Waiting[] {
  const said = [...(moment.facts.waits.of(targetOf(object))?.values() ?? [])];
  const silence = isKind(object, 'Pod')
    ? podSilence(object, moment, release)
    : isKind(object, 'Node')
      ? nodeSilence(object, moment)
      : undefined;
  const current = said.filter(({ actor }) => !silence || !actor.startsWith('kubelet')).map(({ waiting }) => waiting);
  return [silence, ...current, finalizerWait(object)].filter((waiting) => waiting !== undefined);
}

function childrenOf(object: ApiObject, { objects }: Moment): ApiObject[] {
  if (object.kind === 'Node') return objects.of('Pod').by(byNode, object.metadata.name).filter(isDeleting);
  return objects.of(CHILD_KINDS.get(object.kind) ?? 'Pod').by(byController, object.metadata.uid);
}

function faultOf(node: string, state: MachineState | undefined): { text: string; cures: Cure[] } | undefined {
  const fault = (text: string, label: string, action: string) => ({
    text,
    cures: [{ label, run: `node ${action} ${node}` }],
  });
  if (!state) return fault(`there is no machine named ${node}`, `Add ${node}`, 'add');
  if (!state.powered) return fault(`${node} is powered off`, `Power on ${node}`, 'power-on');
  if (!state.kubelet) return fault(`the kubelet on ${node} is stopped`, 'Start the kubelet', 'start-kubelet');
  return state.connected ? undefined : fault(`${node} cannot reach the API server`, `Reconnect ${node}`, 'reconnect');
}

function nodeSilence({ metadata: { name } }: Node, { facts }: Moment): Waiting | undefined {
  const fault = faultOf(name, facts.machines.get(name));
  return fault && { because: `No heartbeat comes: ${fault.text}.`, cures: fault.cures };
}

function podSilence(pod: Pod, { facts, objects }: Moment, release: Release): Waiting | undefined {
  const node = pod.spec.nodeName;
  const fault = node === undefined ? undefined : faultOf(node, facts.machines.get(node));
  if (
    node === undefined ||
    !fault ||
    (isFinished(pod) && !isDeleting(pod)) ||
    pod.metadata.deletionGracePeriodSeconds === 0
  )
    return undefined;
  const truth = facts.processes.has(pod.metadata.uid) ? 'Its containers still run' : 'None of its containers runs';
  if (!isDeleting(pod))
    return {
      because: `Only its kubelet reports on it, and ${fault.text}. ${truth}, whatever its status says.`,
      cures: fault.cures,
    };
  const cures = [
    ...fault.cures,
    { label: 'Force-delete the pod', run: `kubectl delete ${named(pod)} --grace-period=0 --force` },
  ];
  if (objects.of('Node').get(node)) {
    cures.push({ label: 'Delete the Node', run: `kubectl delete node ${node}` });
    const taint = `kubectl taint node ${node} node.kubernetes.io/out-of-service=nodeshutdown:NoExecute`;
    if (release.has('outOfServiceTaint')) cures.push({ label: 'Mark the node out of service', run: taint });
  }
  return {
    because: `It stays Terminating until its kubelet confirms that it has stopped, and ${fault.text}. The grace period is the kubelet's deadline: nothing in the control plane enforces it. ${truth}.`,
    cures,
  };
}

function finalizerWait(object: ApiObject): Waiting | undefined {
  const { finalizers, deletionGracePeriodSeconds } = object.metadata;
  if (!finalizers || !isDeleting(object) || deletionGracePeriodSeconds) return undefined;
  const cure = {
    label: 'Remove its finalizers',
    run: `kubectl patch ${named(object)} --type=merge -p '{"metadata":{"finalizers":null}}'`,
  };
  return {
    because: `It has been deleted, and stays until its finalizers are removed: ${finalizers.join(', ')}.`,
    cures: finalizers.every((name) => OWN_FINALIZERS.test(name)) ? [] : [cure],
  };
}

const named = (object: ApiObject): string => commandName(targetOf(object));

/** As a command names an object: `pod/web -n team`. */
export function commandName({ kind, key }: Target): string {
  const { namespace = 'default', name } = splitKey(key);
  return `${kind.toLowerCase()}/${name}${namespace === 'default' ? '' : ` -n ${namespace}`}`;
}
