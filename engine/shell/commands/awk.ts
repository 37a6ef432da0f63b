import { compareText } from '../../util/json.ts';
import { bounded } from '../budget.ts';
import { Failure } from '../errors.ts';
import { unescape } from '../escapes.ts';
import { compilePattern, type Spend } from '../pattern.ts';
import { eachLine, MAX_SCRIPT_LENGTH, splitBlanks, type Utility } from './utility.ts';

/** The awk of one-liners: an optional `/pattern/` or comparison, then `{print …}`. */
export const awk: Utility = {
  flags: 'F:',
  inspect: ([program = '']) => void compile(program),
  *run([program = '', ...paths], shell, flags) {
    const { spend } = shell.session.budget;
    const print = compile(program, spend);
    const separator = unescape(flags.get('F') ?? ' ');
    if (separator.length > 1 && /[[*+|]/.test(separator)) throw new Failure('a pattern for -F is not supported', 2);
    let number = 0;
    yield* eachLine(paths, shell, (line) => {
      spend((line.length + program.length) / 32);
      const fields = separator === ' ' ? splitBlanks(line) : line.split(separator);
      shell.out(print({ line, number: ++number, fields }));
    });
  },
};

interface Row {
  line: string;
  number: number;
  fields: string[];
}

const unsupported = (): Failure => new Failure(`only 'CONDITION {print …}' is supported`, 2);

function compile(program: string, spend?: Spend): (row: Row) => string {
  if (program.length > MAX_SCRIPT_LENGTH) throw new Failure('the program is too long', 2);
  const tokens: string[] = program.match(/"(?:\\.|[^"\\])*"|\/(?:\\.|[^/\\])*\/|\$?\w+|[<>=!]=|!~|&&|[^\s;]/g) ?? [];
  const open = tokens.includes('{') ? tokens.indexOf('{') : tokens.length;
  const [, verb = 'print', ...rest] = tokens.slice(open);
  if (verb !== 'print' || (open < tokens.length && rest.pop() !== '}')) throw unsupported();
  const conditions = groups(tokens.slice(0, open), '&&').map((group) => condition(group, spend));
  const columns = groups(rest.length > 0 ? rest : ['$0'], ',').map((column) => column.map(term));
  const terms = columns.flatMap((column, index) => (index > 0 ? [() => ' ', ...column] : column));
  return (row) =>
    conditions.every((holds) => holds(row)) ? `${terms.reduce((text, value) => bounded(text + value(row)), '')}\n` : '';
}

function groups(tokens: string[], separator: string): string[][] {
  const all: string[][] = tokens.length > 0 ? [[]] : [];
  for (const token of tokens) {
    if (token === separator) all.push([]);
    else all.at(-1)?.push(token);
  }
  return all;
}

const ORDERS = new Map(Object.entries({ '==': [0], '!=': [-1, 1], '<': [-1], '<=': [-1, 0], '>': [1], '>=': [0, 1] }));

function condition(tokens: string[], spend: Spend | undefined): (row: Row) => boolean {
  if (tokens.length === 1) return condition(['$0', '~', ...tokens], spend);
  if (tokens.length === 2 && tokens[0] === '!') return condition(['$0', '!~', ...tokens.slice(1)], spend);
  const [first = '', operator = '', second = ''] = tokens;
  if (tokens.length !== 3) throw unsupported();
  const left = term(first);
  if (operator.endsWith('~') && /^\/.*\/$/.test(second)) {
    const pattern = compilePattern(second.slice(1, -1), '', spend);
    if (typeof pattern === 'string') throw new Failure(pattern, 2);
    return (row) => pattern.test(left(row)) === (operator === '~');
  }
  const [right, orders] = [term(second), ORDERS.get(operator)];
  if (!orders) throw unsupported();
  return (row) => {
    const [a, b] = [left(row), right(row)];
    const isNumeric = [a, b].every((text) => /^-?\d+(\.\d+)?$/.test(text));
    return orders.includes(isNumeric ? Math.sign(Number(a) - Number(b)) : compareText(a, b));
  };
}

function term(token: string): (row: Row) => string {
  if (token === '$0') return (row) => row.line;
  if (token === '$NF') return (row) => row.fields.at(-1) ?? '';
  if (token === 'NF') return (row) => String(row.fields.length);
  if (token === 'NR') return (row) => String(row.number);
  if (/^\$\d+$/.test(token)) return (row) => row.fields[Number(token.slice(1)) - 1] ?? '';
  if (/^\d+$/.test(token)) return () => token;
  if (/^".*"$/.test(token)) return () => unescape(token.slice(1, -1));
  throw unsupported();
}
