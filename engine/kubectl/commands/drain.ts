import { ApiError, attempt } from '../../api/errors.ts';
import { keyOf, targetOf, toKey } from '../../api/meta.ts';
import { isFinished } from '../../api/pods.ts';
import { creatorOf } from '../../api/templates.ts';
import { timeOf } from '../../api/time.ts';
import type { ApiObject, Pod } from '../../api/types/index.ts';
import { all, SECOND, sleep, type Task } from '../../kernel/task.ts';
import { byNode } from '../../api/collection.ts';
import { matches } from '../../api/labels.ts';
import { formatDuration } from '../../kernel/duration.ts';
import type { Call, Command } from '../command.ts';
import { aggregate } from '../errors.ts';
import { integer, SELECTOR, text, toggle } from '../flags.ts';
import { inKeyOrder } from '../resolve.ts';
import { parseLabelSelector } from '../selectors.ts';
import { deadlineAfter, isGone, watchUntil } from '../watch.ts';
import { DRY_RUN, dryRunNote, report } from '../writing.ts';
import { cordonNodes } from './cordon.ts';
import { GRACE_PERIOD, TIMEOUT } from './delete.ts';

const FORCE = toggle('force', 'Go on though some pods have no controller to replace them.');
const IGNORE_DAEMONSETS = toggle('ignore-daemonsets', "Go on though there are DaemonSets' pods, and leave them.");
const EMPTYDIR = toggle('delete-emptydir-data', 'Go on though some pods will lose their emptyDir volumes.');
const LOCAL_DATA = toggle('delete-local-data', 'The older name of --delete-emptydir-data.');
const DISABLE_EVICTION = toggle('disable-eviction', 'Delete pods, whatever their PodDisruptionBudgets say.');
const POD_SELECTOR = text('pod-selector', 'Keep to pods with these labels.');
const SKIP_WAIT = integer(
  'skip-wait-for-delete-timeout',
  'Do not wait for a pod this many seconds past its deletionTimestamp.',
);

const RETRY = 5 * SECOND;
const POLL = SECOND;

export const drain: Command = {
  summary: 'Cordon a node, and evict its pods.',
  usage: 'NODE',
  flags: [
    DRY_RUN,
    SELECTOR,
    FORCE,
    IGNORE_DAEMONSETS,
    EMPTYDIR,
    LOCAL_DATA,
    DISABLE_EVICTION,
    POD_SELECTOR,
    SKIP_WAIT,
    GRACE_PERIOD,
    TIMEOUT,
  ],
  unmodelled: 'chunk-size',
  takes: 'Node',
  *run(call) {
    const pending: string[] = [];
    const errors: string[] = [];
    for (const node of yield* cordonNodes(call, true)) {
      const problems = yield* drainNode(call, node);
      if (problems.length === 0) {
        report(call, node, 'drained');
        continue;
      }
      call.warn(
        `error: unable to drain node "${node.metadata.name}" due to error: ${aggregate(problems)}, continuing command...`,
      );
      pending.push(` ${node.metadata.name}`);
      errors.push(...problems);
    }
    if (errors.length === 0) return;
    call.warn(['There are pending nodes to be drained:', ...pending, ...errors].join('\n'));
    call.exitCode = 1;
  },
};

/** Gives what went wrong. */
function* drainNode(call: Call, node: ApiObject): Task<string[]> {
  const selector = parseLabelSelector(call.get(POD_SELECTOR));
  const onNode = (): Pod[] =>
    inKeyOrder(call.connection.server.store.of('Pod').by(byNode, node.metadata.name)).filter(
      (pod) => matches(selector, pod.metadata.labels) && call.now < givesUpAt(call, pod),
    );
  const verdicts = onNode().map((pod) => ({ pod, ...judge(call, pod) }));
  const refusals = listed(verdicts.map(({ pod, refusal }) => [refusal, pod]));
  if (refusals.length > 0) return refusals.map((refusal) => `cannot delete ${refusal}`);
  const warnings = listed(verdicts.map(({ pod, warning }) => [warning, pod]));
  if (warnings.length > 0) call.warn(`Warning: ${warnings.join('; ')}`);

  const leaving = verdicts.filter(({ stays }) => !stays).map(({ pod }) => pod);
  const deadline = deadlineAfter(call, call.get(TIMEOUT));
  const problems = (yield* all(leaving.map((pod) => removePod(call, pod, deadline)))).flat();
  if (problems.length === 0) return [];
  call.warn(`There are pending pods in node "${node.metadata.name}" when an error occurred: ${aggregate(problems)}`);
  for (const pod of onNode()) if (!judge(call, pod).stays) call.warn(`pod/${pod.metadata.name}`);
  return problems;
}

function judge(call: Call, pod: Pod): { refusal?: string; warning?: string; stays?: boolean } {
  if (isFinished(pod)) return {};
  const creator = creatorOf(pod);
  if (creator?.kind === 'DaemonSet') {
    const isOrphan = !call.connection.server.store.of('DaemonSet').get(toKey(pod.metadata.namespace, creator.name));
    const missing = `daemonsets.apps "${creator.name}" not found`;
    if (isOrphan) return call.get(FORCE) ? { warning: missing } : { refusal: missing };
    if (call.get(IGNORE_DAEMONSETS)) return { warning: 'ignoring DaemonSet-managed Pods', stays: true };
    return { refusal: 'DaemonSet-managed Pods (use --ignore-daemonsets to ignore)' };
  }
  if (pod.spec.volumes?.some(({ emptyDir }) => emptyDir) && !call.get(EMPTYDIR) && !call.get(LOCAL_DATA))
    return { refusal: 'Pods with local storage (use --delete-emptydir-data to override)' };
  if (creator) return {};
  if (call.get(FORCE)) return { warning: 'deleting Pods that declare no controller' };
  return { refusal: 'cannot delete Pods that declare no controller (use --force to override)' };
}

/** One `message: pod, pod` for each message. */
function listed(findings: [message: string | undefined, Pod][]): string[] {
  const pods = new Map<string, string[]>();
  for (const [message, pod] of findings) if (message) pods.set(message, [...(pods.get(message) ?? []), keyOf(pod)]);
  return [...pods].map(([message, keys]) => `${message}: ${keys.join(', ')}`);
}

function givesUpAt(call: Call, { metadata: { deletionTimestamp } }: Pod): number {
  return deletionTimestamp && call.get(SKIP_WAIT) > 0
    ? timeOf(deletionTimestamp) + call.get(SKIP_WAIT) * SECOND
    : Infinity;
}

/** Gives what went wrong. */
function* removePod(call: Call, pod: Pod, deadline: number): Task<string[]> {
  const evicts = call.release.has('evictionApi') && !call.get(DISABLE_EVICTION);
  const { name, namespace } = pod.metadata;
  const failed = `error when evicting pods/"${name}" -n "${namespace}"`;
  const timedOut = `global timeout reached: ${formatDuration(call.get(TIMEOUT))}`;
  const dryRun = call.get(DRY_RUN);
  const grace = call.get(GRACE_PERIOD);
  const options = { gracePeriodSeconds: grace < 0 ? undefined : grace, dryRun: dryRun === 'server' };
  for (;;) {
    if (evicts) call.print(`evicting pod ${keyOf(pod)}${dryRunNote(call)}`);
    if (dryRun === 'client') return [];
    if (call.now >= deadline) return [`${failed}: ${timedOut}`];
    const result = yield* attempt(
      evicts
        ? call.client.evict(keyOf(pod), call.reason, options)
        : call.client.delete('Pod', keyOf(pod), call.reason, options),
    );
    if (!(result instanceof ApiError)) break;
    if (result.reason === 'NotFound') return [];
    if (result.reason !== 'TooManyRequests') return [`${failed}: ${result.message}`];
    call.warn(`${failed} (will retry after 5s): ${result.message}`);
    yield* sleep(RETRY);
  }
  if (dryRun === 'server') return [];

  const start = call.now;
  const patience = givesUpAt(call, call.connection.server.store.of('Pod').get(keyOf(pod)) ?? pod);
  const isRemoved = yield* watchUntil(call, targetOf(pod), Math.min(deadline, patience), isGone(pod));
  if (!isRemoved && patience < deadline) return [];
  if (!isRemoved) return [`error when waiting for pod "${name}" in namespace "${namespace}" to terminate: ${timedOut}`];
  yield* sleep(POLL - ((call.now - start) % POLL));
  report(call, pod, evicts ? 'evicted' : 'deleted');
  return [];
}
