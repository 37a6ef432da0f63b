import type { Waiting } from '../../journal/entries.ts';
import { MINUTE, type Task } from '../../kernel/task.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { type Key, setCondition, targetOf, toKey } from '../../model/meta.ts';
import { type Scale, scaleOf } from '../../model/scale.ts';
import { timeOf, timestamp } from '../../model/time.ts';
import type { ApiObject, Condition, HorizontalPodAutoscaler } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';
import { cure, patchCure } from '../shared/explain.ts';
import { MESSAGES, type Reason } from './conditions.ts';
import type { History } from './history.ts';
import { type Proposal, proposeReplicas } from './replicas.ts';

export const targetKeyOf = ({ metadata, spec }: HorizontalPodAutoscaler): Key =>
  toKey(metadata.namespace, spec.scaleTargetRef.name);

type Scalable = Scale & { object: ApiObject };

/** One sync of one autoscaler. */
export class Reconciliation {
  private status: HorizontalPodAutoscaler['status'];
  private waiting: Waiting | undefined;

  constructor(
    private readonly context: ControllerContext,
    private readonly autoscaler: HorizontalPodAutoscaler,
    private readonly history: History,
    private readonly now: number,
  ) {
    this.status = autoscaler.status;
  }

  *run(): Task<Waiting | undefined> {
    const { api, client, events } = this.context;
    const { autoscaler } = this;
    const [kind, { name }] = [groupKindOf(autoscaler.spec.scaleTargetRef), autoscaler.spec.scaleTargetRef];
    const target = api.read(kind).get(targetKeyOf(autoscaler));
    const paths = api.discovery.byKind(kind)?.scale;
    if (target && paths) {
      yield* this.scale({ object: target, ...scaleOf(target, paths) });
    } else {
      const missing = `${api.discovery.qualified(kind)} "${name}" not found`;
      const problem = target ? 'the server could not find the requested resource' : missing;
      events.warning(autoscaler, 'FailedGetScale', problem);
      this.setCondition('AbleToScale', 'False', 'FailedGetScale', problem);
      this.waiting = { because: `Its target, ${kind} ${name}, ${target ? 'cannot be scaled' : 'does not exist'}.` };
    }
    const { status } = this;
    const reason = `Its target has ${status.currentReplicas ?? 0} replicas, and should have ${status.desiredReplicas}`;
    if (!isEqual(status, autoscaler.status)) yield* client.updateStatus({ ...autoscaler, status }, reason);
    return this.waiting;
  }

  private *scale(target: Scalable): Task {
    const { minReplicas = 1, maxReplicas } = this.autoscaler.spec;
    const current = target.desired;
    this.setCondition('AbleToScale', 'True', 'SucceededGetScale');
    this.status = { ...this.status, currentReplicas: current };
    if (current === 0 && minReplicas > 0) {
      this.setCondition('ScalingActive', 'False', 'ScalingDisabled');
      this.status = { ...this.status, desiredReplicas: 0 };
      const cures = [cure('Start it again', 'scale', target.object, `--replicas=${minReplicas}`)];
      this.waiting = { because: 'A target that has been scaled to 0 is left alone.', cures };
      return;
    }
    if (current > maxReplicas)
      return yield* this.rescale(target, maxReplicas, 'Current number of replicas above Spec.MaxReplicas');
    if (current < minReplicas)
      return yield* this.rescale(target, minReplicas, 'Current number of replicas below Spec.MinReplicas');

    const proposal = this.propose(target, current);
    if (!proposal) return;
    const metric = `cpu resource${proposal.current.averageUtilization === undefined ? '' : ' utilization (percentage of request)'}`;
    this.setCondition('ScalingActive', 'True', 'ValidMetricFound', metric);
    const stabilizes = this.context.release.has('autoscalerStabilization');
    const desired = stabilizes
      ? this.limit(current, this.stabilize(current, proposal.replicas))
      : this.pause(current, this.limit(current, proposal.replicas));
    this.status = { ...this.status, desiredReplicas: desired };
    if (desired === current) return;
    const { averageUtilization, averageValue } = proposal.current;
    const use = averageUtilization === undefined ? averageValue : `${averageUtilization}% of the request`;
    const seen = `The average CPU use is ${use}, which calls for ${proposal.replicas}`;
    const why = desired > current ? `${metric} above target` : 'All metrics below target';
    yield* this.rescale(target, desired, why, seen);
  }

  /** The largest proposal. A metric that cannot be read might ask for more, so it rules out scaling down. */
  private propose(target: Scalable, replicas: number): Proposal | undefined {
    const { api, config, events, informers, journal } = this.context;
    const pods = informers.of('Pod').matching(target.object.metadata.namespace, target.selector);
    const { metrics = [], behavior } = this.autoscaler.spec;
    const sample = { replicas, pods, usage: api.podMetrics(pods), now: this.now, behavior };
    const results = metrics.map(({ type, resource }) => {
      if (type !== 'Resource' || resource?.name !== 'cpu') {
        journal.notice(
          'Autoscalers have only the CPU use of whole pods to go by. Any other metric counts as unavailable.',
        );
        return `failed to get ${resource?.name ?? type} metric: no metrics returned`;
      }
      const result = proposeReplicas(sample, resource.target, config);
      const unit = resource.target.averageUtilization === undefined ? 'usage' : 'utilization';
      return typeof result === 'string' ? `failed to get cpu ${unit}: ${result}` : result;
    });
    const problems = results.filter((result) => typeof result === 'string');
    const proposals = results.filter((result) => typeof result !== 'string');
    const currentMetrics = proposals.map(({ current }) => ({ type: 'Resource', resource: { name: 'cpu', current } }));
    this.status = { ...this.status, currentMetrics: currentMetrics.length > 0 ? currentMetrics : null };
    for (const problem of problems) events.warning(this.autoscaler, 'FailedGetResourceMetric', problem);
    const [largest] = proposals.toSorted((a, b) => b.replicas - a.replicas);
    const [problem] = problems;
    if (problem === undefined || (largest && largest.replicas >= replicas)) return largest;

    const summary = `invalid metrics (${problems.length} invalid out of ${results.length}), first error is: failed to get cpu resource metric value: ${problem}`;
    events.warning(this.autoscaler, 'FailedComputeMetricsReplicas', summary);
    this.setCondition('ScalingActive', 'False', 'FailedGetResourceMetric', problem);
    const addRequest = cure('Give its pods a CPU request', 'set resources', target.object, '--requests=cpu=100m');
    const cures = problem.includes('missing request') ? [addRequest] : undefined;
    this.waiting = { because: `It cannot work out a replica count: ${problem}.`, on: [targetOf(target.object)], cures };
    return undefined;
  }

  private stabilize(current: number, proposed: number): number {
    const stable = this.history.stabilize(this.autoscaler.spec, current, proposed, this.now);
    const stabilized = stable > proposed ? 'ScaleDownStabilized' : 'ScaleUpStabilized';
    this.setCondition('AbleToScale', 'True', stable === proposed ? 'ReadyForNewScale' : stabilized);
    const { minReplicas = 1 } = this.autoscaler.spec;
    if (stable === current && Math.max(proposed, minReplicas) !== current)
      this.waiting = {
        because: `The load calls for ${proposed} replicas, but it keeps ${current} until that has held for its whole stabilization window.`,
      };
    return stable;
  }

  /** Old releases change nothing for some minutes after each change. */
  private pause(current: number, desired: number): number {
    const up = this.context.config['horizontal-pod-autoscaler-upscale-delay'];
    const down = this.context.config['horizontal-pod-autoscaler-downscale-delay'];
    const until = timeOf(this.status.lastScaleTime) + (desired > current ? up : down);
    if (desired === current || this.now > until) {
      this.setCondition('AbleToScale', 'True', 'ReadyForNewScale');
      return desired;
    }
    this.setCondition('AbleToScale', 'False', desired > current ? 'BackoffUpscale' : 'BackoffDownscale');
    const because = `The load calls for ${desired} replicas, but after a change it waits ${up / MINUTE} minutes to go up and ${down / MINUTE} to go down.`;
    this.waiting = { because, until, isBackOff: true };
    return current;
  }

  private limit(current: number, wanted: number): number {
    const { spec } = this.autoscaler;
    const { minReplicas = 1, maxReplicas } = spec;
    const { fewest, most } = this.history.rateLimits(spec, current, this.now);
    const desired = Math.min(Math.max(wanted, minReplicas, fewest), maxReplicas, most);
    if (desired === wanted) this.setCondition('ScalingLimited', 'False', 'DesiredWithinRange');
    else if (desired > wanted)
      this.setCondition('ScalingLimited', 'True', fewest > minReplicas ? 'ScaleDownLimit' : 'TooFewReplicas');
    else this.setCondition('ScalingLimited', 'True', most < maxReplicas ? 'ScaleUpLimit' : 'TooManyReplicas');
    if (wanted > maxReplicas && desired === maxReplicas) {
      const cures = [patchCure('Raise the maximum', this.autoscaler, { maxReplicas: wanted })];
      this.waiting = { because: `The load calls for ${wanted} replicas, but maxReplicas is ${maxReplicas}.`, cures };
    }
    return desired;
  }

  private *rescale(target: Scalable, replicas: number, why: string, seen = why): Task {
    const { client, events } = this.context;
    const current = target.desired;
    yield* client.scale(targetOf(target.object), replicas, `${seen}: from ${current} to ${replicas}`);
    this.history.recordChange(this.now, replicas - current);
    this.setCondition('AbleToScale', 'True', 'SucceededRescale', String(replicas));
    this.status = { ...this.status, desiredReplicas: replicas, lastScaleTime: timestamp(this.now) };
    events.normal(this.autoscaler, 'SuccessfulRescale', `New size: ${replicas}; reason: ${why}`);
  }

  private setCondition(type: string, status: Condition['status'], reason: Reason, detail = ''): void {
    const message = MESSAGES[reason] + detail;
    const condition = { type, status, reason, message, lastTransitionTime: timestamp(this.now) };
    this.status = { ...this.status, conditions: setCondition(this.status.conditions, condition) };
  }
}
