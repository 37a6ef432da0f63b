import { Failure } from '../errors.ts';
import { joinLines, readText, splitLines, type Flags, type Utility } from './utility.ts';

/** Sorts as in the C locale. */
export const sort: Utility = {
  flags: 'bfnrsuVk:t:',
  long: { reverse: 'r', 'numeric-sort': 'n', unique: 'u', key: 'k' },
  *run(paths, shell, flags) {
    const { spend } = shell.session.budget;
    const keyList = flags.get('k') ?? '1';
    spend(keyList.length);
    const keys = keyList.split('\n').map((key) => parseKey(key, flags));
    const byKeys: Comparison = (a, b) => {
      spend(keys.length * (1 / 4 + (a.length + b.length) / 128));
      return keys.reduce((order, key) => order || key(a, b), 0);
    };
    const tieBreak = flags.has('s') || flags.has('u') ? 0 : flags.has('r') ? -1 : 1;
    const lines = splitLines(yield* readText(paths, shell)).sort((a, b) => byKeys(a, b) || tieBreak * compare(a, b));
    const isRepeat = (line: string, index: number): boolean => index > 0 && byKeys(lines[index - 1] ?? '', line) === 0;
    shell.out(joinLines(flags.has('u') ? lines.filter((line, index) => !isRepeat(line, index)) : lines));
  },
};

type Comparison = (a: string, b: string) => number;

const compare = (a: string | number, b: string | number): number => Number(a > b) - Number(a < b);

function parseKey(key: string, flags: Flags): Comparison {
  const [, first, last] = /^([1-9]\d*)[bfnrV]*(?:,(\d+)[bfnrV]*)?$/.exec(key) ?? [];
  if (!first) throw new Failure(`invalid key '${key}'`, 2);
  const has = (letter: string): boolean => (/[bfnrV]/.test(key) ? key.includes(letter) : flags.has(letter));
  const separator = flags.get('t');
  const valueOf = (line: string): string | number => {
    const fields = line.split(separator ?? /(?<=\S)(?=\s)/).slice(Number(first) - 1, Number(last ?? Infinity));
    let text = fields.join(separator ?? '');
    if (has('n')) return Number(/^\s*-?\d*\.?\d*/.exec(text)?.[0]) || 0;
    if (has('b')) text = text.trimStart();
    if (has('f')) text = text.toUpperCase();
    return has('V') ? text.replace(/\d+/g, (digits) => digits.padStart(20, '0')) : text;
  };
  return (a, b) => (has('r') ? -1 : 1) * compare(valueOf(a), valueOf(b));
}
