import { type Setting, type Settings, settingsIn } from './configuration.ts';
import { modelledGates } from './gates.ts';
import { DEFAULT_MINOR, type Release } from './releases.ts';

/** What a person should know of a release, gates and flags that do less here than they may expect. */
export function noticesOf(settings: Settings, release: Release): string[] {
  const gates = Object.keys(settings.featureGates ?? {}).map(gateNotice);
  const flags = settingsIn(settings).map((setting) => flagNotice(setting, release));
  return [releaseNotice(release), ...gates, ...flags].filter((notice) => notice !== undefined);
}

const releaseNotice = ({ minor, name }: Release): string | undefined =>
  minor > DEFAULT_MINOR
    ? `Kubernetes ${name} is modelled from upstream's changelogs and source, and was never compared with a real cluster.`
    : undefined;

function gateNotice(name: string): string | undefined {
  if (name === 'AllAlpha' || name === 'AllBeta') return `${name} switches only the feature gates that are modelled.`;
  const gate = modelledGates().get(name);
  if (!gate) return `The feature gate ${name} is not modelled, and has no effect here.`;
  return gate.but && `The feature gate ${name} is modelled only in part: ${gate.but}.`;
}

function flagNotice({ component, written, flag, text }: Setting, release: Release): string | undefined {
  const subject = `${component}'s ${written}`;
  if (!flag) return `${subject} is not modelled, and has no effect here.`;
  const { needs, until, items } = flag;
  if (needs && !release.has(needs)) return `${subject} has no effect: this cluster lacks ${needs}.`;
  if (until && release.has(until)) return `${subject} has no effect: this cluster has ${until}.`;
  const others = text
    .split(',')
    .filter((item) => items && item.trim() && !items.includes(item.trim().replace(/^-/, '')));
  return others.length > 0
    ? `In ${subject}, these are not modelled and have no effect: ${others.join(', ')}.`
    : undefined;
}
