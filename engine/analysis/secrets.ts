import { isMap, isScalar, parseAllDocuments, visit, type YAMLMap } from 'yaml';
import type { Scenario } from '../scenario/format.ts';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const HERE_DOCUMENT = /(<<-?\s*["']?(\w+)["']?[^\n]*\n)([\s\S]*?\n)(\s*\2\s*(?:\n|$))/g;
/** A shell word: quoted parts and bare characters. */
const LITERAL = /(--from-literal[= ]+|--docker-password[= ]+)((?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\;|&])+)/g;
const PATCH = /(\s(?:-p|--patch)[= ]*)('[^']*'|"(?:[^"\\]|\\.)*")/g;

/** The scenario with every Secret's values blanked and its keys kept, so that it still runs. The same object if it has none. */
export function withoutSecrets(scenario: Scenario): Scenario {
  const commands = (scenario.steps ?? [])
    .map(({ run = '' }) => run)
    .filter((run) => /\bcreate\b.*\bsecret\b/s.test(run));
  const sources = commands.flatMap((run) => [
    ...run.matchAll(/--(from-file|from-env-file|key)[= ]+["']?(?:[\w.-]+=)?([^\s"']+)/g),
  ]);
  const blankFile = (name: string, text: string): string => {
    const flag = sources.find(([, , file]) => file === name)?.[1];
    return flag === undefined ? blankManifests(text) : flag === 'from-env-file' ? text.replace(/=.*/g, '=') : '';
  };
  const blanked = {
    ...scenario,
    steps: scenario.steps?.map((step) => (step.run === undefined ? step : { ...step, run: blankCommand(step.run) })),
    files:
      scenario.files &&
      Object.fromEntries(Object.entries(scenario.files).map(([name, text]) => [name, blankFile(name, text)])),
  };
  const held = ({ steps, files }: Scenario): string => JSON.stringify([steps, files]);
  return held(blanked) === held(scenario) ? scenario : blanked;
}

function blankCommand(run: string): string {
  const command = run.replace(
    HERE_DOCUMENT,
    (_, start: string, _word, body: string, end: string) => start + blankManifests(body) + end,
  );
  return command.replace(/^.*\bsecrets?\b(.*\\\n)*.*/gm, (line) =>
    line
      .replace(
        LITERAL,
        (_, flag: string, word: string) =>
          flag + (flag.includes('literal') ? `${word.replace(/["']/g, '').split('=')[0]}=` : 'blank'),
      )
      .replace(PATCH, (whole, flag: string, patch: string) =>
        /data/i.test(patch)
          ? flag + patch.replace(/(?<!(?:op|path)\\?")(:\s*(\\?"))(?:[^"\\]|\\[^"])*\2/g, '$1$2')
          : whole,
      ),
  );
}

function blankManifests(text: string): string {
  if (!text.includes('Secret')) return text;
  const ranges: [number, number][] = [];
  const blank = (map: unknown, only?: string): void => {
    for (const { key, value } of isMap(map) ? map.items : []) {
      if (isScalar(value) && value.range && value.value && (!only || (isScalar(key) && key.value === only)))
        ranges.push([value.range[0], value.range[1]]);
    }
  };
  for (const document of parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false })) {
    const inspect = (map: YAMLMap): void => {
      if (map.get('kind') !== 'Secret') return;
      for (const field of ['data', 'stringData']) blank(map.get(field));
      blank(map.getIn(['metadata', 'annotations']), LAST_APPLIED);
    };
    visit(document, { Map: (_, map) => inspect(map) });
  }
  return ranges
    .toSorted(([a], [b]) => b - a)
    .reduce(
      (rest, [from, to]) => `${rest.slice(0, from)}""${rest[to - 1] === '\n' ? '\n' : ''}${rest.slice(to)}`,
      text,
    );
}
