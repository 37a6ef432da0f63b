import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { runToEnd } from '../scenario/result.ts';
import { parseScenario } from '../scenario/text.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { kubernetes: { type: 'string' }, seed: { type: 'string' }, json: { type: 'boolean' } },
});
const file = positionals[1] ?? '-';
const given = parseScenario(readFileSync(file === '-' ? 0 : file, 'utf8'), file);
const result = runToEnd({
  ...given,
  kubernetes: values.kubernetes ?? given.kubernetes,
  seed: Number(values.seed ?? given.seed ?? 1),
});
if (values.json) console.log(JSON.stringify(result));
else
  for (const step of result.steps)
    console.log(
      `[${step.at}s to ${step.finishedAt}s, exit ${step.exitCode}${step.met === undefined ? '' : `, met ${step.met}`}] $ ${step.run}\n${step.stdout}${step.stderr}`,
    );
if (!values.json) console.log(result.notices.join('\n'));
