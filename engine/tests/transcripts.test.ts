// Golden files: what each run prints, with its digest. `npm run transcripts` rewrites them; review the diff.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { summary, transcript } from '../analysis/transcript.ts';
import { durationOf } from '../scenario/format.ts';
import { readInput } from '../scenario/input.ts';
import { Simulation } from '../simulation/simulation.ts';

/** Tours are also played on older releases, whose kubectl prints and refuses other things. */
const TOUR_RELEASES = ['1.34', '1.19', '1.6'];

function scenariosIn(path) {
  const folder = new URL(path, import.meta.url);
  return readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => ({
      name: file.replace(/\.yaml$/, ''),
      scenario: readInput(readFileSync(new URL(file, folder), 'utf8'), file).scenario,
    }));
}

const tours = scenariosIn('tours/').flatMap(({ name, scenario }) =>
  TOUR_RELEASES.map((kubernetes) => ({ name: `tours/${name}-${kubernetes}`, scenario: { ...scenario, kubernetes } })),
);

test.each([...scenariosIn('../../public/scenarios/'), ...tours])('$name', async ({ name, scenario }) => {
  const simulation = new Simulation(scenario);
  simulation.runUntil(durationOf(scenario));
  const printed = `${transcript(simulation.steps)}\n${summary(simulation, scenario)}`;
  await expect(printed).toMatchFileSnapshot(`transcripts/${name}.txt`);
});
