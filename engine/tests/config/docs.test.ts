import { format } from 'prettier';
import { expect, test } from 'vitest';
import { flagsOf } from '../../config/configuration.ts';
import { describeFlag, describeGate } from '../../config/descriptions.ts';
import { FLAGS } from '../../config/flags.ts';
import { modelledGates } from '../../config/gates.ts';
import { DIFFERENCES } from '../../config/releases.ts';

const INTRODUCTION = `# Configuration

A scenario sets feature gates and the flags of four components, under upstream's names. In the dashboard they are in the
dialog beside the release, under **Gates and flags**.

\`\`\`yaml
featureGates: { MaxUnavailableStatefulSet: true } # given to every component
flags: # without the dashes
  kube-controller-manager: { node-monitor-grace-period: 20s }
  kube-apiserver: { default-unreachable-toleration-seconds: 15 }
  kube-scheduler: { podMaxBackoffSeconds: 30 }
  kubelet: { max-pods: 30, systemReserved: { cpu: 500m } }
\`\`\`

- A value is written as on the command line. A list or a mapping may also be written as YAML.
- A name in camel case is a field of the component's configuration file. The kubelet's settings go to every node.
- The gates and flags on this page change the run. Any other that upstream has is accepted, with a notice that it has no
  effect here.
- A scenario is refused for a misspelt name, a flag under the wrong component, a bad value, a name that its release does
  not have, or a gate that is locked. A sweep marks such a release as one where the scenario cannot be applied.
- The period of a loop is at least 100ms, and a controller has at least one worker. Real components take less.

The names come from real components of 1.17, 1.18, 1.20 to 1.25 and 1.29 to 1.34. Another release accepts what its
neighbours have, except for the gates below, whose releases are listed. Names that came later are
from upstream's source. A flag that was removed before 1.17 is unknown.

This page is generated from \`engine/config/\` by \`npx vitest run config/docs --update\`. How long calls, pulls and
container starts take is no flag: those figures are in \`engine/config/latencies.ts\`.

## Feature gates

A gate switches entries of the [release table](releases.md), and \`behaviours\` has the last word over it. In a gate's early
releases, the feature works as it does today. \`AllAlpha\` and \`AllBeta\` stand for all of these gates of that stage.

| Gate | From | On from | Locked from | Removed in | When it is on |
| - | - | - | - | - | - |`;

const release = (minor) => (minor ? `1.${minor}` : '');
const code = (text) => `\`${text}\``;

const gateRow = ([name, gate]) => {
  const releases = [
    gate.since,
    gate.isReversed ? undefined : DIFFERENCES[gate.turnsOn[0]]?.since,
    gate.locked,
    gate.removed,
  ].map(release);
  return `| ${code(name)} | ${releases.join(' | ')} | ${describeGate(gate)} |`;
};

function flagItem(component, [name, { syntax, default: value, before, field, items }]) {
  const [text, earlier] = [value, before?.[1]].map((one) => one !== undefined && syntax.format(one));
  const hasDefault = text && syntax.parse(text) !== undefined;
  return [
    `- ${code(name)}${field ? ` or ${code(field)}` : ''}: ${describeFlag(component, name).replace('*', '`*`')}`,
    hasDefault &&
      `Default ${code(text)}${before ? `, and ${code(earlier)} before ${release(DIFFERENCES[before[0]].since)}` : ''}.`,
    items &&
      `Modelled: ${[...new Set(items)]
        .filter((item) => item !== '*')
        .map(code)
        .join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

test('docs/configuration.md shows the tables as they are', async () => {
  const sections = Object.keys(FLAGS).flatMap((component) => [
    `\n## ${component}\n`,
    ...flagsOf(component).map((flag) => flagItem(component, flag)),
  ]);
  const gates = [...modelledGates()].toSorted(([a], [b]) => a.localeCompare(b, 'en')).map(gateRow);
  const page = await format([INTRODUCTION, ...gates, ...sections].join('\n'), {
    parser: 'markdown',
    singleQuote: true,
  });
  await expect(page).toMatchFileSnapshot('../../../docs/configuration.md');
});
