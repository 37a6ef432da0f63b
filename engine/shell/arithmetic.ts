import { Fatal } from './errors.ts';
import type { Process } from './process.ts';
import { Scanner } from './syntax/scanner.ts';

/** The value of `$((expression))`, in 64-bit integers. */
export function calculate(expression: string, shell: Process): bigint {
  const calculator = new Calculator(expression, shell);
  const value = expression.trim() ? calculator.expression(true) : 0n;
  if (calculator.token(/$/y) === undefined) throw new Fatal('arithmetic syntax error');
  return value;
}

/** Loosest first. */
const LEVELS = [/\|\|/y, /&&/y, /\|(?!\|)/y, /\^/y, /&(?!&)/y, /[=!]=/y, /[<>]=?/y, /<<|>>/y, /[-+]/y, /[*/%]/y];
const NUMBER = /0x[\da-f]+|0[0-7]*|[1-9]\d*/iy;

/** `live` is false in a branch that is skipped: it is read, but neither assigns nor fails. */
class Calculator extends Scanner {
  constructor(
    expression: string,
    private readonly shell: Process,
  ) {
    super(expression);
  }

  token(token: RegExp | string): string | undefined {
    this.take(/\s+/y);
    return this.take(token);
  }

  expression(live: boolean): bigint {
    return this.nested(() => {
      const name = this.token(/[A-Za-z_]\w*(?=\s*[-+*/%]?=(?!=))/y);
      if (name) {
        const operator = this.token(/[-+*/%]?=/y)?.slice(0, -1);
        const value = this.expression(live);
        return this.assign(name, operator && live ? apply(operator, this.variable(name), value) : value, live);
      }
      const condition = this.binary(0, live);
      if (!this.token('?')) return condition;
      const yes = this.expression(live && condition !== 0n);
      if (!this.token(':')) this.unexpected(':');
      const no = this.expression(live && condition === 0n);
      return condition ? yes : no;
    });
  }

  private binary(level: number, live: boolean): bigint {
    const operators = LEVELS[level];
    if (!operators) return this.nested(() => this.operand(live));
    let left = this.binary(level + 1, live);
    for (let operator; (operator = this.token(operators));) {
      const right = this.binary(level + 1, live && operator !== (left ? '||' : '&&'));
      if (live) left = BigInt.asIntN(64, apply(operator, left, right));
    }
    return left;
  }

  private operand(live: boolean): bigint {
    if (this.token('(')) {
      const value = this.expression(live);
      return this.token(')') ? value : this.unexpected(')');
    }
    const before = this.take(/(?:\+\+|--)(?=[A-Za-z_])/y);
    const name = this.take(/[A-Za-z_]\w*/y);
    if (name) {
      const value = this.variable(name);
      const step = before ?? this.take(/\+\+|--/y);
      const stepped = step ? this.assign(name, value + (step === '++' ? 1n : -1n), live) : value;
      return before ? stepped : value;
    }
    const sign = this.take(/[-+!~]/y);
    if (!sign) return integer(this.take(NUMBER) ?? this.unexpected());
    const value = this.nested(() => this.operand(live));
    return sign === '!' ? BigInt(!value) : sign === '~' ? ~value : apply(sign, 0n, value);
  }

  private variable(name: string): bigint {
    const value = this.shell.lookUp(name)?.trim() ?? '';
    return /^-?\d+$/.test(value) ? integer(value) : 0n;
  }

  private assign(name: string, value: bigint, live: boolean): bigint {
    const wrapped = BigInt.asIntN(64, value);
    if (live) this.shell.assign(name, String(wrapped));
    return wrapped;
  }
}

function integer(text: string): bigint {
  if (text.length > 30) throw new Fatal('arithmetic: number is too large');
  return BigInt.asIntN(64, BigInt(text.replace(/^0(?=[0-7]+$)/, '0o')));
}

function apply(operator: string, a: bigint, b: bigint): bigint {
  if (b === 0n && (operator === '/' || operator === '%')) throw new Fatal('divide by zero');
  return BigInt(OPERATIONS[operator]?.(a, b) ?? 0);
}

const OPERATIONS: Record<string, (a: bigint, b: bigint) => bigint | boolean> = {
  '||': (a, b) => a !== 0n || b !== 0n,
  '&&': (a, b) => a !== 0n && b !== 0n,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};
