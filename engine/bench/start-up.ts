import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { percentile, round, type Row, timed } from './measure.ts';

const REPORTS = 'public/scenarios/reports';
const RUNS = 11;

/** The median of alternating runs, for the slowest report. */
export async function startUp(): Promise<Row[]> {
  const commands = [
    ['-e', '0'],
    ...readdirSync(REPORTS).map((name) => ['dist/cli/kubesim.cjs', 'run', `${REPORTS}/${name}`]),
  ];
  const walls = commands.map((): number[] => []);
  for (let run = 0; run < RUNS; run++) {
    // A bare environment: settings such as NODE_EXTRA_CA_CERTS slow every start, and would flatter the ratio.
    for (const [i, args] of commands.entries())
      walls[i]?.push((await timed(() => execFileSync(process.execPath, args, { env: {} }))).wall);
  }
  const [bare = 1, ...reports] = walls.map((times) => percentile(times, 0.5));
  const [fastest, slowest] = [Math.min(...reports), Math.max(...reports)];
  const figure = `${round(fastest / bare)}× to ${round(slowest / bare)}× \`node -e 0\` (${round(fastest)} to ${round(slowest)} ms against ${round(bare)} ms)`;
  return [{ work: '`kubesim run` on each report', figure, target: '4×', met: slowest / bare <= 4 }];
}
