import type { Task } from '../kernel/task.ts';
import { calculate } from './arithmetic.ts';
import { bounded, Fatal, isTooLong, MAX_WORDS } from './errors.ts';
import { escapeGlob, matchingPaths, trim } from './glob.ts';
import type { Process } from './process.ts';
import { literal, type Parameter, type Part, type Word } from './syntax/tree.ts';

/** Turns words into a command's arguments: braces, substitutions, splitting and file names. */
export function* expandWords(words: readonly Word[], shell: Process): Task<string[]> {
  const fields: string[] = [];
  let length = 0;
  for (const word of words) {
    const plain = literal(word);
    if (plain !== undefined && !/[{*?[]./s.test(plain) && !plain.endsWith('*')) {
      fields.push(plain);
      continue;
    }
    const isDeclaration = fields[0] === 'export' || fields[0] === 'local';
    if (isDeclaration && word[0]?.kind === 'text' && word[0].text.includes('=')) {
      fields.push(yield* expandText(word, shell));
      continue;
    }
    for (const variant of expandBraces(word)) {
      for (const field of split(yield* substitute(variant, shell), shell.variables.get('IFS') ?? ' \t\n')) {
        for (const name of fileNames(field, shell)) {
          fields.push(name);
          length += name.length;
        }
      }
      checkCount(isTooLong(length) ? Infinity : fields.length);
    }
  }
  shell.session.pace.charge(fields.length / 16);
  return fields;
}

/** Expands a word where it stays one word, as in an assignment. */
export function* expandText(word: Word, shell: Process): Task<string> {
  return join(yield* substitute(word, shell));
}

export function* expandGlob(word: Word, shell: Process): Task<string> {
  return toGlob(yield* substitute(word, shell));
}

interface Piece {
  text: string;
  /** A `bare` piece may hold wildcards, a `substituted` one is also split, and a `gap` parts the words of `$@`. */
  kind: 'quoted' | 'bare' | 'substituted' | 'gap';
}

const join = (pieces: Piece[]): string => pieces.map((piece) => piece.text).join('');
const toGlob = (pieces: Piece[]): string =>
  pieces.map(({ text, kind }) => (kind === 'quoted' ? escapeGlob(text) : text)).join('');

function* substitute(word: Word, shell: Process, bare: Piece['kind'] = 'bare'): Task<Piece[]> {
  const pieces: Piece[] = [];
  let all = '';
  for (const part of word) {
    const value = yield* valueOf(part, shell);
    const kind = part.quoted ? 'quoted' : part.kind === 'text' ? bare : 'substituted';
    for (const piece of typeof value === 'string' ? [{ text: value, kind } as const] : value) {
      all = bounded(all + piece.text);
      pieces.push(piece);
    }
  }
  shell.session.pace.chargeText(all);
  return pieces;
}

function* valueOf(part: Part, shell: Process): Task<string | Piece[]> {
  switch (part.kind) {
    case 'text':
      return part.text;
    case 'command':
      return yield* shell.session.capture(part.body, shell);
    case 'arithmetic':
      return String(calculate(yield* expandText(part.expression, shell), shell));
    case 'parameter':
      return yield* parameter(part, part.quoted, shell);
  }
}

function* parameter({ name, operator, operand }: Parameter, quoted: boolean, shell: Process): Task<string | Piece[]> {
  if (name === '@' && !operator) {
    const kind = quoted ? 'quoted' : 'substituted';
    return shell.args
      .flatMap((text): Piece[] => [
        { text: ' ', kind: 'gap' },
        { text, kind },
      ])
      .slice(1);
  }
  const value = shell.lookUp(name);
  const isMissing = value === undefined || (value === '' && operator.startsWith(':'));
  const action = operator.replace(':', '');
  if (action === '-' || action === '+') {
    if (isMissing !== (action === '-')) return value && action === '-' ? value : '';
    return quoted ? yield* expandText(operand, shell) : yield* substitute(operand, shell, 'substituted');
  }
  if (isMissing && action === '=') {
    const fallback = yield* expandText(operand, shell);
    shell.assign(name, fallback);
    return fallback;
  }
  if (isMissing && (action === '?' || shell.options.has('u'))) {
    throw new Fatal(`${name}: ${(yield* expandText(operand, shell)) || 'parameter not set'}`);
  }
  if (action === 'length') return String(value?.length ?? 0);
  return /[#%]/.test(action) ? trim(value ?? '', action, yield* expandGlob(operand, shell)) : (value ?? '');
}

function split(pieces: Piece[], separators: string): Piece[][] {
  const fields: Piece[][] = [];
  let field: Piece[] = [];
  const finish = (evenIfEmpty: boolean): void => {
    if (evenIfEmpty || field.length > 0) checkCount(fields.push(field));
    field = [];
  };
  for (const piece of pieces) {
    if (piece.kind === 'gap') finish(false);
    else if (piece.kind !== 'substituted') field.push(piece);
    else {
      for (let start = 0, end = 0; end <= piece.text.length; end++) {
        const character = piece.text.charAt(end);
        if (!separators.includes(character)) continue;
        if (end > start) field.push({ text: piece.text.slice(start, end), kind: 'bare' });
        if (character) finish(character.trim() !== '');
        start = end + 1;
      }
    }
  }
  finish(false);
  return fields;
}

/** A word that matches no file stays as it is, which lets `jsonpath={.items[*]}` through. */
function fileNames(field: Piece[], shell: Process): string[] {
  const isGlob = !shell.options.has('f') && field.some(({ text, kind }) => kind === 'bare' && /[*?[]/.test(text));
  const paths = isGlob ? matchingPaths(toGlob(field), shell.disk.paths(join(field).startsWith('/'))) : [];
  return paths.length > 0 ? paths : [join(field)];
}

const BRACES = /\{(?:(-?\d{1,15})\.\.(-?\d{1,15})|([^{},]*,[^{}]*))\}/;

function expandBraces(word: Word): Word[] {
  if (!word.some((part) => part.kind === 'text' && !part.quoted && BRACES.test(part.text))) return [word];
  return product(
    word.map((part) =>
      part.kind === 'text' && !part.quoted ? alternatives(part.text).map((text) => ({ ...part, text })) : [part],
    ),
  );
}

function alternatives(text: string): string[] {
  const choices: string[][] = [];
  let rest = text;
  for (let match; (match = BRACES.exec(rest)); rest = rest.slice(match.index + match[0].length)) {
    const [, first = '', last = '', list] = match;
    choices.push([rest.slice(0, match.index)], list?.split(',') ?? range(first, last));
  }
  return product([...choices, [rest]]).map((pieces) => pieces.join(''));
}

function range(first: string, last: string): string[] {
  const distance = Number(last) - Number(first);
  checkCount(Math.abs(distance));
  const width = /^0\d/.test(first) ? first.length : 0;
  return Array.from({ length: Math.abs(distance) + 1 }, (_, index) =>
    String(Number(first) + index * Math.sign(distance)).padStart(width, '0'),
  );
}

function product<Item>(choices: Item[][]): Item[][] {
  checkCount(choices.reduce((count, choice) => count * choice.length, choices.length / 4));
  return choices.reduce<Item[][]>((rows, choice) => rows.flatMap((row) => choice.map((item) => [...row, item])), [[]]);
}

function checkCount(count: number): void {
  if (count > MAX_WORDS) throw new Fatal('argument list too long');
}
