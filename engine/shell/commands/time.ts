import { HOUR, MINUTE, SECOND } from '../../kernel/task.ts';
import { Failure } from '../errors.ts';
import type { Flags, Utilities } from './utility.ts';

export const timeUtilities: Utilities = {
  sleep: {
    *run(intervals, shell) {
      if (intervals.length === 0) throw new Failure('missing operand');
      const duration = intervals.reduce((sum, interval) => sum + parseInterval(interval), 0);
      yield* shell.session.pace.sleep(duration, shell.iteration);
    },
  },
  date: {
    flags: 'uRI',
    long: { utc: 'u' },
    inspect: (operands, flags) => void formatDate(dateFormat(operands, flags).replaceAll('$…', ''), 0),
    run(operands, shell, flags) {
      shell.session.pace.effects++;
      shell.session.pace.hasReadClock = true;
      shell.out(`${formatDate(dateFormat(operands, flags), shell.scope.now)}\n`);
    },
  },
};

const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: 24 * HOUR };

export function parseInterval(text: string): number {
  if (/^inf(inity)?$/i.test(text)) return Infinity;
  const [, number, unit = ''] = /^(\d+(?:\.\d*)?|\.\d+)([smhd]?)$/.exec(text) ?? [];
  if (!number) throw new Failure(`invalid number '${text}'`);
  return Math.round(Number(number) * (UNITS[unit] ?? SECOND));
}

function dateFormat([format]: string[], flags: Flags): string {
  if (format === undefined) return flags.has('R') ? '%a, %d %b %Y %T %z' : flags.has('I') ? '%F' : '%a %b %e %T %Z %Y';
  if (!format.startsWith('+')) throw new Failure(`invalid date '${format}'`);
  return format.slice(1);
}

function formatDate(format: string, time: number): string {
  const date = new Date(time);
  const [Y, m, d = '', H, M, S, milliseconds] = date.toISOString().split(/\D/);
  const [a, , b] = date.toUTCString().split(/,? /);
  const fields: Record<string, string | undefined> = {
    Y,
    m,
    d,
    H,
    M,
    S,
    a,
    b,
    y: Y?.slice(2),
    e: d.replace(/^0/, ' '),
    F: `${Y}-${m}-${d}`,
    T: `${H}:${M}:${S}`,
    s: String(Math.floor(time / SECOND)),
    N: `${milliseconds}000000`,
    '3N': milliseconds,
    Z: 'UTC',
    z: '+0000',
    '%': '%',
  };
  return format.replace(/%(3N|.)/g, (directive, letter: string) => {
    const value = fields[letter];
    if (value === undefined) throw new Failure(`${directive} is not supported`);
    return value;
  });
}
