import { templateOf } from '../../model/templates.ts';
import { commandName } from '../../model/command-name.ts';
import { isKind, keyOf, splitKey, type Target, targetOf } from '../../model/meta.ts';
import { specReplicasOf } from '../../model/scale.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { quote, simpleCommands } from '../../shell/index.ts';
import { valueAt, withValueAt } from '../../util/json.ts';
import type { Session } from '../session.ts';
import { asDuration } from './clock-times.ts';

interface Control {
  label: string;
  /** The image whose behaviour it sets. */
  image?: string;
  value: string;
  input: 'number' | 'text' | string[];
  command(value: string): string;
}

const MOST_CONTAINERS = 4;

/** A workload's quick controls. */
export const quickControls = (session: Session, target: Target) =>
  controlsOf(session, target).map(({ label, image, value, input }) => ({ label, image, value, input }));

/** The command that gives a control a value. */
export function controlCommand(
  session: Session,
  { target, label, image, value }: { target: Target; label: string; image?: string; value: string },
): string | undefined {
  const control = controlsOf(session, target).find((other) => other.label === label && other.image === image);
  return control?.command(value.trim());
}

function controlsOf(session: Session, { kind, key }: Target): Control[] {
  const object = session.moment().objects.of(kind).get(key);
  const spec = object && templateOf(object)?.spec;
  if (!object || !spec) return [];
  const name = commandName({ kind, key });
  const containers = spec.containers.slice(0, MOST_CONTAINERS);
  const controls: Control[] = [];
  const scale = session.simulation.connection.server.discovery.byKind(kind)?.scale;
  if (scale) {
    const command = (value: string): string => `kubectl scale ${name} --replicas=${quote(value)}`;
    controls.push({ label: 'Replicas', value: String(specReplicasOf(object, scale)), input: 'number', command });
  }
  if (isKind(object, 'Job')) controls.push(field(object, 'Parallelism', 'parallelism', object.spec.parallelism));
  // A Job's template cannot be changed, and of a pod only the images can.
  for (const container of kind === 'Job' ? [] : containers) {
    controls.push({
      label: containers.length > 1 ? `Image of ${container.name}` : 'Image',
      value: container.image,
      input: 'text',
      command: (value) => `kubectl set image ${name} ${quote(`${container.name}=${value}`)}`,
    });
  }
  controls.push(...strategyControls(object));
  const countsAvailable =
    kind !== 'StatefulSet' || session.simulation.connection.release.has('statefulSetMinReadySeconds');
  if ((scale || isKind(object, 'DaemonSet')) && countsAvailable)
    controls.push(
      field(object, 'minReadySeconds', 'minReadySeconds', Number(valueAt(object.spec, 'minReadySeconds')) || undefined),
    );
  if (kind !== 'Job' && kind !== 'Pod') {
    const path = `${kind === 'CronJob' ? 'jobTemplate.spec.' : ''}template.spec.terminationGracePeriodSeconds`;
    controls.push(field(object, 'Grace period (s)', path, spec.terminationGracePeriodSeconds));
  }
  const images = [...new Set(containers.map(({ image }) => image))];
  return [...controls, ...loadControls(session, object), ...images.flatMap((image) => imageControls(session, image))];
}

function patch(object: ApiObject, path: string, value: unknown): string {
  const body = JSON.stringify({ spec: withValueAt({}, path.split('.'), value) });
  return `kubectl patch ${commandName(targetOf(object))} -p ${quote(body)}`;
}

const field = (object: ApiObject, label: string, path: string, value: number | string = 0): Control => ({
  label,
  value: String(value),
  input: /max[A-Z]\w+$/.test(path) ? 'text' : 'number',
  command: (text) => patch(object, path, /^-?\d+$/.test(text) ? Number(text) : text),
});

function strategyControls(object: ApiObject): Control[] {
  const isSet = isKind(object, 'StatefulSet') || isKind(object, 'DaemonSet');
  const strategy = isSet ? object.spec.updateStrategy : isKind(object, 'Deployment') ? object.spec.strategy : undefined;
  if (!strategy) return [];
  const path = isSet ? 'updateStrategy' : 'strategy';
  const given = new Map<string, number | string>(Object.entries(strategy.rollingUpdate ?? {}));
  if (object.kind === 'StatefulSet' && strategy.type === 'RollingUpdate')
    given.set('partition', given.get('partition') ?? 0);
  const limits = Object.entries({ maxSurge: 'Max surge', maxUnavailable: 'Max unavailable', partition: 'Partition' });
  return [
    {
      label: 'Strategy',
      value: strategy.type,
      input: ['RollingUpdate', isSet ? 'OnDelete' : 'Recreate'],
      command: (type) => patch(object, path, type === 'RollingUpdate' ? { type } : { type, rollingUpdate: null }),
    },
    ...limits
      .filter(([name]) => given.get(name) !== undefined)
      .map(([name, label]) => field(object, label, `${path}.rollingUpdate.${name}`, given.get(name))),
  ];
}

function loadControls(session: Session, object: ApiObject): Control[] {
  const { namespace, name } = splitKey(keyOf(object));
  const isScaled = session
    .moment()
    .objects.of('HorizontalPodAutoscaler')
    .inNamespace(namespace)
    .some(({ spec: { scaleTargetRef } }) => isKind(scaleTargetRef, object.kind) && scaleTargetRef.name === name);
  if (!isScaled) return [];
  const latest = argumentsOf(session, 'load').findLast((words) =>
    words.some((word) => word.split('/').at(-1) === name),
  );
  const command = (value: string): string => `load ${commandName(targetOf(object))} ${quote(value)}`;
  return [
    { label: 'Load (CPU)', value: latest?.findLast((word) => /^[\d.]+m?$/.test(word)) ?? '0', input: 'text', command },
  ];
}

const IMAGE_KEYS = [
  ['healthyAfter', 'Healthy after', '0s'],
  ['hangsAfter', 'Hangs after', 'never'],
  ['stopsAfter', 'Stops after', '0s'],
  ['closesAfter', 'Closes after', 'never'],
  ['respondsIn', 'Responds in', '0s'],
  ['cpuPerRequest', 'CPU per request', '0s'],
  ['exitsAfter', 'Exits after', 'never'],
  ['exitCode', 'Exit code', '0'],
  ['memory', 'Memory', '1Mi'],
  ['leaksPerMinute', 'Leaks per minute', '0'],
  ['writesPerMinute', 'Writes per minute', '0'],
  ['pullTime', 'Pull time', '0s'],
  ['user', 'User', 'root'],
  ['missing', 'Missing', 'false'],
] as const;

function imageControls(session: Session, image: string): Control[] {
  const entries = new Map<string, object>(Object.entries(session.scenario.images ?? {}));
  const entryOf = (name: string) =>
    entries.get(name) ?? entries.get(`${name}:latest`) ?? entries.get(name.replace(/(:[^:/@]*)?(@.*)?$/, ''));
  for (const [name = '', ...settings] of argumentsOf(session, 'image'))
    entries.set(name, { ...entryOf(name), ...Object.fromEntries(settings.map((setting) => setting.split('='))) });
  const entry = new Map<string, unknown>(Object.entries(entryOf(image) ?? {}));
  return IMAGE_KEYS.map(([key, label, usual]) => ({
    label,
    image,
    value: [entry.get(key) ?? usual].flat().map(String).join(','),
    input: key === 'missing' ? ['false', 'true'] : 'text',
    command: (value) => `image ${quote(image)} ${quote(`${key}=${value.split(',').map(asDuration).join(',')}`)}`,
  }));
}

/** Of each use of a command up to the cursor. Loads and images are in no object, so only the steps tell their past. */
function argumentsOf({ simulation, time }: Session, command: string): string[][] {
  return simulation.steps
    .filter(
      ({ step, exitCode, finishedAt = Infinity }) =>
        exitCode === 0 && finishedAt <= time && step.run?.includes(`${command} `),
    )
    .toSorted((a, b) => a.at - b.at)
    .flatMap(({ step }) => simpleCommands(step.run ?? '') ?? [])
    .flatMap(([name, ...words]) => (name === command ? [words] : []));
}
