import { stringify } from 'yaml';
import { isChange } from '../journal/entries.ts';
import { checkScenario } from '../scenario/check.ts';
import { durationOf, milliseconds } from '../scenario/format.ts';
import { outcomeOf, watchChanges } from '../simulation/result.ts';
import { Simulation } from '../simulation/simulation.ts';

/**
 * Plays a scenario. For brevity a step may be the text `10s kubectl get pods`, a file may be an object or a list of
 * them, and the run lasts until 30 s after its last step unless it says otherwise.
 */
export function run({ steps = [], files = {}, ...rest }) {
  const full = steps.map((step) =>
    typeof step === 'string' ? { at: step.split(' ')[0], run: step.replace(/^\S+ /, '') } : step,
  );
  const scenario = checkScenario({
    format: 1,
    duration: `${Math.max(0, ...full.map(({ at }) => milliseconds(at))) + 30_000}ms`,
    steps: full,
    files: Object.fromEntries(
      Object.entries(files).map(([name, file]) => [name, typeof file === 'string' ? file : yaml(file)]),
    ),
    ...rest,
  });
  const simulation = new Simulation(scenario);
  const changes = [];
  const apart = watchChanges(simulation, (change) => changes.push(change));
  simulation.runUntil(durationOf(scenario));
  const result = outcomeOf(simulation, scenario);
  const journal = simulation.journal.entries;
  const versions = (kind, name) =>
    changes.filter(({ object }) => object.kind === kind && (name === undefined || object.metadata.name === name));
  return {
    ...result,
    changes,
    ...apart,
    journal,
    /** How many timers fired. */
    work: simulation.connection.scope.clock.fired,
    /** What each step printed, on both streams, trimmed. */
    printed: result.steps.map(({ stdout, stderr }) => (stdout + stderr).trim()),
    /** Every change of a kind, or of one object. */
    versions,
    /** The objects of a kind that exist at a second, by default at the end. */
    objects: (kind, second = Infinity) => {
      const latest = new Map(
        versions(kind)
          .filter(({ t }) => t <= second)
          .map((change) => [change.object.metadata.uid, change]),
      );
      return [...latest.values()].filter(({ type }) => type !== 'DELETED').map(({ object }) => object);
    },
    /** Each write of an Event with this reason. */
    events: (reason) =>
      journal
        .filter((entry) => isChange(entry) && entry.type !== 'DELETED' && entry.object.reason === reason)
        .map(({ time, object }) => ({ t: time / 1000, ...object })),
    /** What the components wait for about an object, at the end. */
    waits: (kind, key) =>
      [...(simulation.journal.facts.waits.of({ kind, key })?.values() ?? [])].map(({ waiting }) => waiting),
  };
}

export const yaml = (objects) =>
  [objects]
    .flat()
    .map((object) => stringify(object, { version: '1.1', aliasDuplicateObjects: false }))
    .join('---\n');

/** A pod template's spec with one container, `app`. */
export const podSpec = (container = {}, spec = {}) => ({
  containers: [{ name: 'app', image: 'web:1', ...container }],
  ...spec,
});

export const pod = (name, container, spec) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, labels: { app: name } },
  spec: podSpec(container, spec),
});

/** A Deployment, ReplicaSet, StatefulSet or DaemonSet whose pods have the label `app: name`. */
export const workload = (kind, name, spec = {}, template = podSpec()) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: template },
    ...spec,
  },
});
