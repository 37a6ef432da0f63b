import { isRecord } from '../util/json.ts';
import { type Component, type Flag, FLAGS, type Flags, isComponent, type Values } from './flags.ts';
import { groupOf, modelledGates } from './gates.ts';
import { type Behaviour, type Behaviours, type OptIn, Release } from './releases.ts';
import { textOf } from './syntax.ts';

/** The keys of a scenario that configure its cluster. */
export interface Settings {
  behaviours?: Behaviours;
  featureGates?: Record<string, boolean>;
  flags?: Record<string, Record<string, unknown>>;
}

/** One flag as a scenario sets it. */
export interface Setting {
  component: Component;
  /** The scenario's key. A key such as `crashLoopBackOff` holds several settings. */
  key: string;
  /** As the scenario spells it, with a dot before a nested field. */
  written: string;
  /** Its name in `FLAGS`, if it is there. */
  name: string;
  flag: Flag<unknown> | undefined;
  text: string;
}

/** From this release on, `enable-taint-manager` alone decides how the pods of an unready node are evicted. */
const TAINT_MANAGER_DECIDES = 18;

/** What a cluster runs with. `behaviours` have the last word over feature gates. The settings have been checked. */
export function configure(minor: number, settings: Settings): { release: Release; flags: Flags } {
  const given = settingsIn(settings);
  const byGates = switchedByGates(minor, settings);
  const behaviours = withSplitEntries(settings.behaviours);
  const gated = new Release(minor, { ...byGates, ...behaviours });
  const flags = {
    apiServer: valuesOf('kube-apiserver', gated, given),
    controllerManager: valuesOf('kube-controller-manager', gated, given),
    scheduler: valuesOf('kube-scheduler', gated, given),
    kubelet: valuesOf('kubelet', gated, given),
    proxy: valuesOf('kube-proxy', gated, given),
  };
  if (flags.controllerManager['enable-taint-manager'] || minor < TAINT_MANAGER_DECIDES)
    return { release: gated, flags };
  return { release: new Release(minor, { ...byGates, taintBasedEviction: false, ...behaviours }), flags };
}

/** Entries that version 0.1.0 had as part of another. A scenario that switches that one must still switch both. */
const SPLIT_FROM = { daemonPodsScheduled: 'nodeConditionTaints', optionalNodePorts: 'serviceTrafficDefaults' } as const;

function withSplitEntries(behaviours: Behaviours = {}): Behaviours {
  const implied = Object.entries(SPLIT_FROM).filter(([, whole]) => whole in behaviours);
  return { ...Object.fromEntries(implied.map(([part, whole]) => [part, behaviours[whole]])), ...behaviours };
}

/** The behaviours that a scenario's feature gates turn on or off. */
export function switchedByGates(minor: number, { featureGates }: Settings) {
  const switched: Partial<Record<Behaviour | OptIn, boolean>> = {};
  if (!featureGates) return switched;
  for (const [name, gate] of modelledGates()) {
    const group = groupOf(gate, minor);
    const isOn = featureGates[name] ?? (group && featureGates[group]);
    if (isOn !== undefined) for (const behaviour of gate.turnsOn) switched[behaviour] = gate.isReversed ? !isOn : isOn;
  }
  return switched;
}

export const flagsOf = (component: Component): [string, Flag<unknown>][] => Object.entries(FLAGS[component]);

export const settingsIn = ({ flags = {} }: Settings): Setting[] =>
  Object.entries(flags).flatMap(([component, given]) =>
    isComponent(component) ? Object.entries(given).flatMap(([key, value]) => settingsAt(component, key, value)) : [],
  );

function settingsAt(component: Component, key: string, value: unknown, written = key): Setting[] {
  const known = flagsOf(component);
  if (isRecord(value) && known.some(([name, { field = name }]) => field.startsWith(`${written}.`)))
    return Object.entries(value).flatMap(([part, inner]) => settingsAt(component, key, inner, `${written}.${part}`));
  // Upstream takes underscores for dashes.
  const dashed = written.replaceAll('_', '-');
  const [name = dashed, flag] = known.find(([other, { field }]) => other === dashed || field === dashed) ?? [];
  return [{ component, key, written, name, flag, text: textOf(value) }];
}

export const defaultOf = <Value>({ default: value, before }: Flag<Value>, release: Release): Value =>
  before && !release.has(before[0]) ? before[1] : value;

function valuesOf<Of extends Component>(component: Of, release: Release, given: Setting[]): Values<(typeof FLAGS)[Of]>;
function valuesOf(component: Component, release: Release, given: Setting[]): Record<string, unknown> {
  return Object.fromEntries(
    flagsOf(component).map(([name, flag]) => {
      const text = given.find((setting) => setting.flag === flag)?.text;
      return [name, (text === undefined ? undefined : flag.syntax.parse(text)) ?? defaultOf(flag, release)];
    }),
  );
}

/** What differs from the release's defaults, each as a command line would have it. */
export const describeSettings = (settings: Settings): string[] => [
  ...Object.entries(settings.behaviours ?? {}).map(([name, isOn]) => `${name} ${isOn ? 'on' : 'off'}`),
  ...Object.entries(settings.featureGates ?? {}).map(([name, isOn]) => `${name}=${isOn}`),
  ...settingsIn(settings).map(({ component, written, text }) => `${component} ${written}=${text}`),
];
