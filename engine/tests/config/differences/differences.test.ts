// Proves that each entry of the release table changes a run. A case is one of:
//
//   entry: [scenario, read, off, on]   `read(result)` gives `off` without the entry, and `on` with it.
//   entry: [scenario, off, on]         Each side says its own text or pattern, and not the other's. '' is no text. What a
//                                      run says is what its steps print, and its events as `Reason: message`.
//
// A scenario is what `run` takes, or only its steps, or only a command at 0s. It has one node and ends 5 s after its last
// step, unless it says otherwise. Both sides run on the entry's first release, or on the scenario's `kubernetes`.
import { describe, expect, test } from 'vitest';
import { modelledGates } from '../../../config/gates.ts';
import { DIFFERENCES } from '../../../config/releases.ts';
import { milliseconds } from '../../../scenario/format.ts';
import { run } from '../../run.ts';
import { CASES as cluster } from './cluster.ts';
import { CASES as kubelet } from './kubelet.ts';
import { CASES as network } from './network.ts';
import { CASES as resources } from './resources.ts';
import { CASES as scheduler } from './scheduler.ts';
import { CASES as server } from './server.ts';
import { CASES as workloads } from './workloads.ts';

const AREAS = { workloads, cluster, scheduler, kubelet, network, resources, server };

describe.each(Object.entries(AREAS).filter(([, cases]) => Object.keys(cases).length > 0))('%s', (_, cases) => {
  test.each(Object.entries(cases))('%s', (name, [scenario, ...wanted]) => {
    const [read, whenOff, whenOn] = typeof wanted[0] === 'function' ? wanted : saying(...wanted);
    const [off, on] = [false, true].map((isOn) => read(play(scenario, name, isOn)));
    expect({ off, on }).toEqual({ off: whenOff, on: whenOn });
    expect(off).not.toEqual(on);
  });
});

test('every entry has a case', () => {
  // A gate that switches one entry alone has its case in gates.test.ts.
  const gated = [...modelledGates().values()].flatMap(({ turnsOn }) => (turnsOn.length === 1 ? turnsOn : []));
  const covered = [...gated, ...Object.values(AREAS).flatMap((cases) => Object.keys(cases))];
  expect(Object.keys(DIFFERENCES).filter((name) => !covered.includes(name))).toEqual([]);
});

function play(given, name, isOn) {
  const scenario =
    typeof given === 'string' ? { steps: [`0s ${given}`] } : Array.isArray(given) ? { steps: given } : given;
  const times = (scenario.steps ?? []).map((step) =>
    milliseconds(typeof step === 'string' ? step.split(' ')[0] : step.at),
  );
  return run({
    kubernetes: `1.${DIFFERENCES[name].since}`,
    nodes: 1,
    duration: `${Math.max(0, ...times) + 5000}ms`,
    ...scenario,
    behaviours: { ...scenario.behaviours, [name]: isOn },
  });
}

/** A side that says both texts or neither shows all that it said. */
function saying(offText, onText) {
  const read = ({ printed, journal }) => {
    const events = journal.flatMap(({ object }) =>
      object?.kind === 'Event' ? `${object.reason}: ${object.message}` : [],
    );
    const said = [...printed, ...new Set(events)].join('\n');
    const says = (text) => text !== '' && (typeof text === 'string' ? said.includes(text) : text.test(said));
    const [saysOff, saysOn] = [says(offText), says(onText)];
    return saysOff === saysOn ? { saysOff, saysOn, said } : { saysOff, saysOn };
  };
  const said = expect.any(String);
  const side = (text, saysOff) =>
    text === '' ? { saysOff: false, saysOn: false, said } : { saysOff, saysOn: !saysOff };
  if (!offText && !onText) throw new Error('A case needs a text for at least one side.');
  return [read, side(offText, true), side(onText, false)];
}
