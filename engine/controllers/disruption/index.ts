import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { MINUTE, type Task } from '../../kernel/task.ts';
import { isDeleting, type Key, keyOf, setCondition, toKey } from '../../model/meta.ts';
import { timeOf, timestamp } from '../../model/time.ts';
import type { Condition, LabelSelector, Pod, PodDisruptionBudget, Timestamp } from '../../model/types/index.ts';
import { extended, isEqual } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';
import { aFewOf, count, MOST_NAMED, patchCure } from '../shared/explain.ts';
import { Selection } from '../shared/selection.ts';
import { BudgetPods, inOrder, isHealthy } from './budget-pods.ts';
import { expectedOf, NO_CONTROLLER_REF, NO_CONTROLLERS } from './expected.ts';
import { resetStaleTargets } from './stale-targets.ts';

const DELETION_TIMEOUT = 2 * MINUTE;

type Status = PodDisruptionBudget['status'];

/** Works out how many evictions each PodDisruptionBudget allows. The eviction API spends them. */
export function startDisruptionController(context: ControllerContext): void {
  const { scope, release, informers, api, client, events } = context;
  const budgets = informers.of('PodDisruptionBudget');
  const allPods = informers.of('Pod');
  const selection = new Selection<'PodDisruptionBudget', BudgetPods>(budgets, allPods);
  const queue = new WorkQueue(context, { kind: 'PodDisruptionBudget', sync, workers: 1 });
  const choice = context.random.stream('budget of a pod');

  resetStaleTargets(context);
  budgets.on(({ key }) => queue.add(key));
  allPods.on(({ last: pod }) => {
    const matching = selection.ownersOf(pod);
    const chosen = matching[matching.length > 1 ? choice.below(matching.length) : 0];
    if (!chosen) return;
    queue.add(keyOf(chosen));
    if (matching.length === 1) return;
    const { namespace, name } = pod.metadata;
    const message = `Pod "${namespace}"/"${name}" matches multiple PodDisruptionBudgets.  Chose "${chosen.metadata.name}" arbitrarily.`;
    events.warning(pod, 'MultiplePodDisruptionBudgets', message);
  });

  function* sync(key: Key): Task<Waiting | void> {
    const budget = budgets.get(key);
    if (!budget) return;
    const pods = selection.count(budget, () => new BudgetPods());
    const { unhealthy } = pods;
    if (pods.size === 0) events.normal(budget, 'NoPods', 'No matching pods found');
    const expected = expectedOf(budget, pods, api);
    if (typeof expected === 'string') return yield* failSafe(budget, expected);
    const { expectedPods, desiredHealthy, unmanaged } = expected;
    if (unmanaged && release.has('unmanagedPodsEvent'))
      events.warning(budget, 'UnmanagedPods', unmanagedMessage(budget.spec.selector));

    const granted = Object.keys(budget.status.disruptedPods ?? {});
    const evicted = granted.flatMap((name) => pods.get(toKey(budget.metadata.namespace, name)) ?? []);
    const disrupted = awaitedDeletions(budget, inOrder(evicted));
    const leaving = evicted.filter(({ object }) => isHealthy(object) && disrupted.has(object.metadata.name));
    const currentHealthy = pods.size - unhealthy.size - leaving.length;
    const disruptionsAllowed = expectedPods > 0 ? Math.max(0, currentHealthy - desiredHealthy) : 0;
    const status = {
      observedGeneration: budget.metadata.generation,
      disruptedPods: disrupted.size > 0 ? Object.fromEntries(disrupted) : undefined,
      disruptionsAllowed,
      currentHealthy,
      desiredHealthy,
      expectedPods,
    };
    const reason = `${currentHealthy} healthy − ${desiredHealthy} needed, of ${expectedPods} expected: ${disruptionsAllowed} may go`;
    const verdict = disruptionsAllowed > 0 ? 'SufficientPods' : 'InsufficientPods';
    yield* write(budget, status, { reason: verdict, message: '' }, reason);
    if (disruptionsAllowed > 0 || pods.size === 0) return;
    if (expectedPods === 0)
      return {
        because: 'It allows no eviction: no controller says how many of its pods there should be.',
        cures: countPodsCures(budget),
      };
    return {
      because: `It allows no eviction: it needs ${count(desiredHealthy, 'healthy pod')}, and has ${currentHealthy}.`,
      on: aFewOf(inOrder([...unhealthy.items.slice(0, MOST_NAMED), ...leaving])),
      // With every pod healthy, no amount of waiting helps.
      cures:
        currentHealthy >= expectedPods && release.has('mutableBudgets')
          ? [patchCure('Let one pod be unavailable', budget, { minAvailable: null, maxUnavailable: 1 })]
          : undefined,
    };
  }

  /** A whole number under `minAvailable` is the one form that needs no controller's scale. */
  function countPodsCures(budget: PodDisruptionBudget): Waiting['cures'] {
    const minAvailable = Math.max(0, selection.count(budget, () => new BudgetPods()).size - 1);
    const cure = patchCure(`Ask for ${count(minAvailable, 'available pod')}`, budget, {
      minAvailable,
      maxUnavailable: null,
    });
    return release.has('mutableBudgets') ? [cure] : undefined;
  }

  /** The pods whose eviction was granted, but whose deletion has not been seen. They count as gone for a while. */
  function awaitedDeletions(budget: PodDisruptionBudget, pods: Pod[]): Map<string, Timestamp> {
    const awaited = new Map<string, Timestamp>();
    for (const pod of pods) {
      const time = budget.status.disruptedPods?.[pod.metadata.name];
      if (!time || isDeleting(pod)) continue;
      const left = timeOf(time) + DELETION_TIMEOUT - scope.now;
      if (left > 0) {
        awaited.set(pod.metadata.name, time);
        queue.addAfter(keyOf(budget), left, `The eviction of ${pod.metadata.name} stops counting`);
      } else {
        // Upstream prints the namespace in place of the name too.
        const { namespace } = budget.metadata;
        events.warning(
          pod,
          'NotDeleted',
          `Pod was expected by PDB ${namespace}/${namespace} to be deleted but it wasn't`,
        );
      }
    }
    return awaited;
  }

  function* failSafe(budget: PodDisruptionBudget, problem: string): Task<Waiting> {
    const message = `Failed to calculate the number of expected pods: ${problem}`;
    if (problem.startsWith(NO_CONTROLLER_REF)) events.warning(budget, 'NoControllerRef', problem);
    if (problem.startsWith(NO_CONTROLLERS) && !release.has('budgetChecksScale'))
      events.warning(budget, 'NoControllers', problem);
    events.warning(budget, 'CalculateExpectedPodCountFailed', message);
    const because = `It allows no eviction, because it cannot tell how many pods to expect: ${problem}.`;
    const status = { ...budget.status, disruptionsAllowed: 0 };
    yield* write(budget, status, { reason: 'SyncFailed', message: problem }, because);
    return { because, cures: countPodsCures(budget) };
  }

  function* write(
    budget: PodDisruptionBudget,
    counts: Status,
    why: Pick<Condition, 'reason' | 'message'>,
    reason: string,
  ): Task {
    const conditions = setCondition(budget.status.conditions, {
      type: 'DisruptionAllowed',
      status: counts.disruptionsAllowed > 0 ? 'True' : 'False',
      observedGeneration: counts.observedGeneration,
      lastTransitionTime: timestamp(scope.now),
      reason: why.reason,
      message: why.message,
    });
    const status = release.has('budgetConditions') ? extended(counts, { conditions }) : counts;
    if (!isEqual(status, budget.status)) yield* client.updateStatus({ ...budget, status }, reason);
  }
}

function unmanagedMessage({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): string {
  const labels = Object.entries(matchLabels).map(([key, value]) => `${key}: ${value},`);
  const expressions = matchExpressions.map(
    ({ key, operator, values = [] }) =>
      `LabelSelectorRequirement{Key:${key},Operator:${operator},Values:[${values.join(' ')}],},`,
  );
  const selector = `&LabelSelector{MatchLabels:map[string]string{${labels.join('')}},MatchExpressions:[]LabelSelectorRequirement{${expressions.join('')}},}`;
  return `Pods selected by this PodDisruptionBudget (selector: ${selector}) were found to be unmanaged. As a result, the status of the PDB cannot be calculated correctly, which may result in undefined behavior. To account for these pods please set ".spec.minAvailable" field of the PDB to an integer value.`;
}
