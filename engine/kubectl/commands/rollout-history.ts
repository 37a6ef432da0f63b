import type { Task } from '../../kernel/task.ts';
import { controllerOf, isKind } from '../../model/meta.ts';
import { equalIgnoringHash, revisionOf, rolledBackTo, templateOfRevision } from '../../model/templates.ts';
import type { ApiObject, DaemonSet, Deployment, PodTemplate, StatefulSet } from '../../model/types/index.ts';
import type { Call, Command } from '../command.ts';
import { flatten } from '../describers/lines.ts';
import { describeTemplate } from '../describers/pod.ts';
import { Failure } from '../errors.ts';
import { integer, OUTPUT } from '../flags.ts';
import { unlessBlank } from '../pairs.ts';
import { align } from '../printers/text.ts';
import { isRolledOut, kindWithGroup, rolloutCommand, rolloutTargets } from '../rollouts.ts';
import { withSpec } from '../workloads.ts';
import { CHANGE_CAUSE, changeAndReport, DRY_RUN, report, WRITE_FLAGS } from '../writing.ts';

const REVISION = integer('revision', "Print this revision's pod template.");
const TO_REVISION = integer('to-revision', 'The revision to go back to. Zero is the one before the latest.');

interface Revision {
  number: number;
  template: PodTemplate;
  /** The ReplicaSet or ControllerRevision that it comes from. */
  source: ApiObject;
}

export const history: Command = {
  ...rolloutCommand('List the revisions of a workload.', [REVISION, OUTPUT]),
  readOnly: true,
  *run(call) {
    const wanted = call.get(REVISION);
    if (wanted < 0) throw new Failure(`revision must be a positive integer: ${wanted}`);
    yield* call.each(yield* rolloutTargets(call), function* (object) {
      if (!isRolledOut(object))
        throw new Failure(`no history viewer has been implemented for "${kindWithGroup(object)}"`);
      const revisions = (yield* revisionsOf(call, object)).filter(({ number }) => wanted === 0 || number === wanted);
      const [first] = revisions;
      if (wanted > 0 && !first) throw new Failure('unable to find the specified revision');
      if (call.get(OUTPUT)) for (const { source } of revisions) report(call, source, '');
      else if (!first) report(call, object, '\nNo rollout history found.');
      else if (wanted > 0) report(call, object, `with revision #${wanted}\n${describeRevision(call, first)}`);
      else {
        const rows = revisions.map((revision) => [String(revision.number), causeOf(revision) ?? '<none>']);
        report(call, object, `\n${align([['REVISION', 'CHANGE-CAUSE'], ...rows], 2)}`);
      }
    });
  },
};

export const undo: Command = {
  ...rolloutCommand('Go back to an earlier revision.', [TO_REVISION, ...WRITE_FLAGS]),
  *run(call) {
    yield* call.each(yield* rolloutTargets(call), function* (object) {
      if (!isRolledOut(object)) throw new Failure(`no rollbacker has been implemented for "${kindWithGroup(object)}"`);
      const wanted = call.get(TO_REVISION);
      const revisions = yield* revisionsOf(call, object);
      const revision = wanted === 0 ? revisions.at(-2) : revisions.find(({ number }) => number === wanted);
      if (!revision)
        throw new Failure(wanted === 0 ? noHistory(object) : `unable to find specified revision ${wanted} in history`);
      if (call.get(DRY_RUN) === 'client') {
        const preface = object.kind === 'Deployment' ? '' : 'will roll back to ';
        return report(call, object, preface + templateText(call, revision.template));
      }
      if (object.kind === 'Deployment' && object.spec.paused)
        throw new Failure(
          "you cannot rollback a paused deployment; resume it first with 'kubectl rollout resume' and try again",
        );
      if (equalIgnoringHash(revision.template, object.spec.template))
        return report(call, object, `skipped rollback (current template already matches revision ${wanted})`);
      yield* changeAndReport(call, object, 'rolled back', (current) => restored(current, revision));
    });
  },
};

/** Oldest first. */
function* revisionsOf(call: Call, { kind, metadata, spec }: Deployment | DaemonSet | StatefulSet): Task<Revision[]> {
  const revisions: Revision[] = [];
  if (kind === 'Deployment') {
    for (const source of yield* call.client.list('ReplicaSet', metadata.namespace, spec.selector))
      revisions.push({ number: revisionOf(source), template: source.spec.template, source });
  } else {
    for (const source of yield* call.client.list('ControllerRevision', metadata.namespace, spec.selector))
      revisions.push({ number: source.revision, template: templateOfRevision(source), source });
  }
  const isOwn = ({ source }: Revision): boolean =>
    controllerOf(source)?.uid === metadata.uid || !call.release.has('workloadControllerRef');
  return revisions.filter(isOwn).toSorted((a, b) => a.number - b.number);
}

const causeOf = ({ source }: Revision): string | undefined => source.metadata.annotations?.[CHANGE_CAUSE];

function describeRevision(call: Call, revision: Revision): string {
  const { template, source } = revision;
  const cause = source.kind === 'ReplicaSet' && causeOf(revision);
  const annotations = unlessBlank({ ...template.metadata?.annotations, ...(cause && { [CHANGE_CAUSE]: cause }) });
  return templateText(call, { ...template, metadata: { ...template.metadata, annotations } });
}

/** Unlike `describe`, these commands leave the tabs in. */
const templateText = (call: Call, template: PodTemplate): string =>
  `${flatten(describeTemplate(template, call.connection)).join('\n')}\n`;

const noHistory = ({ kind, metadata }: ApiObject): string =>
  kind === 'Deployment'
    ? `no rollout history found for deployment "${metadata.name}"`
    : 'no last revision to roll back to';

const restored = (current: ApiObject, { source, template }: Revision): ApiObject =>
  isKind(current, 'Deployment') && isKind(source, 'ReplicaSet')
    ? rolledBackTo(current, source)
    : withSpec(current, { template });
