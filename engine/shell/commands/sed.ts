import { bounded } from '../budget.ts';
import { Failure } from '../errors.ts';
import { compilePattern, type Pattern, type Spend } from '../pattern.ts';
import { translate } from './grep.ts';
import { eachLine, type Flags, MAX_SCRIPT_LENGTH, orStandardInput, type Utility } from './utility.ts';

/** Substitutions only: `s/old/new/`, with the flags g, i and p. */
export const sed: Utility = {
  flags: 'Einre:',
  inspect: (operands, flags) => void parseScript(operands, flags),
  *run(operands, shell, flags) {
    const { spend } = shell.session.budget;
    const substitutions = parseScript(operands, flags, spend);
    for (const path of orStandardInput(operands)) {
      let edited = '';
      const print = (text: string): unknown => (flags.has('i') ? (edited = bounded(edited + text)) : shell.out(text));
      yield* eachLine([path], shell, (line, end) => {
        let text = line;
        for (const { pattern, replacement, options } of substitutions) {
          if (!pattern.test(text)) continue;
          text = pattern.replace(text, replacement, options.includes('g') ? Infinity : 1);
          shell.session.budget.spendOnText(text.length);
          if (options.includes('p')) print(text + end);
        }
        if (!flags.has('n')) print(text + end);
      });
      if (flags.has('i')) shell.disk.write(path, edited);
    }
  },
};

interface Substitution {
  pattern: Pattern;
  replacement: (string | number)[];
  options: string;
}

const SUBSTITUTION = /\s*s([^\\\w\s])((?:\\.|(?!\1)[^\\\n])+)\1((?:\\.|(?!\1)[^\\\n])*)\1([gip]*) *(?:[;\n]|$)/gy;

/** Takes the script off the operands, unless it came with `-e`. */
function parseScript(operands: string[], flags: Flags, spend?: Spend): Substitution[] {
  const script = (flags.get('e') ?? operands.shift() ?? '').trim();
  if (script.length > MAX_SCRIPT_LENGTH) throw new Failure('the script is too long');
  const matches = [...script.matchAll(SUBSTITUTION)];
  if (!script || matches.map(([text]) => text).join('') !== script) throw new Failure('only s/old/new/ is supported');
  return matches.map(([, , source = '', replacement = '', options = '']) => {
    const translated = translate(source, flags.has('E') || flags.has('r'));
    const pattern = compilePattern(translated, options.includes('i') ? 'i' : '', spend);
    if (typeof pattern === 'string') throw new Failure(pattern);
    return { pattern, replacement: (replacement.match(/\\.|&|[^\\&]+/g) ?? []).map(textOrGroup), options };
  });
}

function textOrGroup(token: string): string | number {
  if (token === '&') return 0;
  if (!token.startsWith('\\')) return token;
  return /\d/.test(token) ? Number(token[1]) : token.slice(1).replace('n', '\n').replace('t', '\t');
}
