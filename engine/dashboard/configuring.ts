// What the release dialog shows and changes. The worker loads it when that dialog opens.
import { configure, defaultOf, flagsOf, settingsIn } from '../config/configuration.ts';
import { describeDifference, describeFlag, describeGate } from '../config/descriptions.ts';
import { type Component, FLAGS, isComponent } from '../config/flags.ts';
import { modelledGates } from '../config/gates.ts';
import { knownFlags, knownGates, spans } from '../config/known-names.ts';
import { DIFFERENCES, isBehaviour, isOnByDefault, Release } from '../config/releases.ts';
import { DEFAULTS, minorOf, type Scenario } from '../scenario/format.ts';

/** A feature gate, or a flag of one component. */
export interface Option {
  group: 'featureGates' | Component;
  name: string;
  /** Its name in a configuration file, if that is another. */
  field?: string;
  /** Absent if the model does not follow it. */
  description?: string;
  /** Empty where it is not known, or where there is none. */
  default: string;
  /** What the scenario sets, or else empty. */
  value: string;
  isLocked?: boolean;
}

const minorIn = (scenario: Scenario): number => minorOf(scenario.kubernetes ?? DEFAULTS.kubernetes);

export type Configuration = ReturnType<typeof configurationOf>;

export const configurationOf = (scenario: Scenario) => ({
  differences: releaseTable(scenario),
  options: optionsOf(scenario),
});

/** The release table as the scenario has it, oldest entry first. */
function releaseTable(scenario: Scenario) {
  const minor = minorIn(scenario);
  const { release } = configure(minor, scenario);
  const unswitched = configure(minor, { ...scenario, behaviours: undefined }).release;
  return Object.keys(DIFFERENCES)
    .filter(isBehaviour)
    .map((name) => ({
      name,
      ...describeDifference(name),
      since: DIFFERENCES[name].since,
      isOn: release.has(name),
      isOnByDefault: isOnByDefault(name, minor),
      /** What the release, the gates and the flags make it. */
      isOnUnswitched: unswitched.has(name),
    }))
    .toSorted((a, b) => a.since - b.since);
}

/** Every gate and flag that the scenario's release has. */
const optionsOf = (scenario: Scenario): Option[] => [
  ...gatesOf(scenario),
  ...Object.keys(FLAGS)
    .filter(isComponent)
    .flatMap((component) => flagsIn(scenario, component)),
];

function gatesOf(scenario: Scenario): Option[] {
  const minor = minorIn(scenario);
  const release = new Release(minor);
  const present = [...knownGates()].filter(([, known]) => spans(known, minor));
  present.sort(([a], [b]) => Number(GROUPS.has(a)) - Number(GROUPS.has(b)));
  return present.map(([name, { lockedFrom, lockedTo }]) => {
    const gate = modelledGates().get(name);
    const isLocked = minor >= lockedFrom;
    const byDefault = isLocked
      ? lockedTo
      : gate?.turnsOn.every((behaviour) => release.has(behaviour) === !gate.isReversed);
    const description = gate ? describeGate(gate) : GROUPS.get(name);
    const value = String(scenario.featureGates?.[name] ?? '');
    return { group: 'featureGates', name, description, default: String(byDefault ?? ''), value, isLocked };
  });
}

const GROUPS = new Map([
  ['AllAlpha', 'Stands for every alpha gate that is modelled.'],
  ['AllBeta', 'Stands for every beta gate that is modelled.'],
]);

function flagsIn(scenario: Scenario, group: Component): Option[] {
  const minor = minorIn(scenario);
  const { release } = configure(minor, scenario);
  const present = new Set([...knownFlags(group)].flatMap(([name, span]) => (spans(span, minor) ? name : [])));
  const given = settingsIn(scenario).filter(({ component }) => component === group);
  const values = new Map(given.map(({ name, text }) => [name, text]));
  const modelled = flagsOf(group)
    .filter(([name]) => present.has(name.replace(/\..*/, '')))
    .map(([name, flag]) => {
      const text = flag.syntax.format(defaultOf(flag, release));
      const byDefault = flag.syntax.parse(text) === undefined ? '' : text;
      return { name, field: flag.field, description: describeFlag(group, name), default: byDefault };
    });
  const taken = new Set([
    'feature-gates',
    ...modelled.flatMap(({ name, field }) => [name, name.replace(/\..*/, ''), field]),
  ]);
  const others = [...new Set([...present, ...values.keys()])].filter((name) => !taken.has(name));
  return [...modelled, ...others.map((name) => ({ name, default: '' }))].map((flag) => ({
    ...flag,
    group,
    value: values.get(flag.name) ?? '',
  }));
}

/** The keys of a scenario that change when one option gets a value. An empty value takes it out. */
export function withOption(
  scenario: Scenario,
  { group, name }: Pick<Option, 'group' | 'name'>,
  value: string,
): Partial<Scenario> {
  if (group === 'featureGates')
    return { featureGates: withEntry(scenario.featureGates, name, value ? value === 'true' : undefined) };
  const given = settingsIn(scenario).filter(({ component }) => component === group);
  const old = given.find((setting) => setting.name === name);
  let own = withEntry(scenario.flags?.[group], old?.key ?? name, undefined);
  // The fields that were nested beside it stay, each under its whole name.
  for (const other of given)
    if (other !== old && other.key === old?.key) own = withEntry(own, other.written, other.text);
  return { flags: withEntry(scenario.flags, group, withEntry(own, old?.written ?? name, value || undefined)) };
}

/** Undefined once no entry is left, so that a scenario holds no empty mapping. */
function withEntry<Value>(mapping: Record<string, Value> | undefined, key: string, value: Value | undefined) {
  const entries = new Map(Object.entries(mapping ?? {}));
  if (value === undefined) entries.delete(key);
  else entries.set(key, value);
  return entries.size > 0 ? Object.fromEntries(entries) : undefined;
}
