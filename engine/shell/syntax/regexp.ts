import { Scanner } from './scanner.ts';

export type Expression =
  | { kind: 'character' | 'assertion'; test: RegExp }
  | { kind: 'sequence' | 'choice'; items: Expression[] }
  | { kind: 'group'; index: number; body: Expression }
  | { kind: 'repeat'; min: number; max: number; isLazy: boolean; body: Expression };

/** Throws a `Fatal` on bad syntax. */
export function parseRegExp(source: string, flags: string): Expression {
  const parser = new RegExpParser(source, flags);
  const body = parser.choice();
  if (parser.next) parser.fail('unmatched )');
  return { kind: 'group', index: 0, body };
}

const QUANTIFIER = /[*+?]|\{\d+(?:,\d*)?\}/y;
/** Without the flag `i`, which makes it several times slower to compile. */
const CHARACTER =
  /\[(?:\[:[a-zA-Z]+:\]|\\.|\[(?!:[a-zA-Z]+:\])|[^[\]\\])*\]|\\[xX][\da-fA-F]{2}|\\[uU][\da-fA-F]{4}|\\.|[^[\\]/sy;
const CLASSES = new Map(
  Object.entries({
    alnum: 'A-Za-z0-9',
    alpha: 'A-Za-z',
    blank: ' \\t',
    digit: '0-9',
    lower: 'a-z',
    space: '\\s',
    upper: 'A-Z',
  }),
);

class RegExpParser extends Scanner {
  private groups = 0;

  constructor(
    source: string,
    private readonly flags: string,
  ) {
    super(source);
  }

  choice(): Expression {
    const choices: Expression[] = [];
    do {
      const items = [];
      while (this.peek(/[|)]|$/y) === undefined) items.push(this.quantified(this.atom()));
      choices.push({ kind: 'sequence', items });
    } while (this.take('|'));
    return { kind: 'choice', items: choices };
  }

  private quantified(body: Expression): Expression {
    const quantifier = this.take(QUANTIFIER);
    if (!quantifier) return body;
    const bounds = { '*': '0,', '+': '1,', '?': '0,1' }[quantifier] ?? quantifier.slice(1, -1);
    const [min = 0, max = min] = bounds.split(',').map((bound) => Number(bound || Infinity));
    if (max < min) this.fail(`numbers out of order in ${quantifier}`);
    return { kind: 'repeat', min, max, isLazy: this.take('?') !== undefined, body };
  }

  private atom(): Expression {
    if (!'*+?{([\\$^'.includes(this.next)) return { kind: 'character', test: this.native(this.takeCharacter()) };
    if (this.peek(QUANTIFIER)) this.fail('nothing to repeat');
    if (this.peek(/\(\?<?[=!]|\\[1-9k]/y)) this.fail('look-around and back-references are not supported');
    const assertion = this.take(/[$^]|\\[bB]/y);
    if (assertion) return { kind: 'assertion', test: this.native(assertion) };
    const opener = this.take(/\((?:\?:|\?<\w+>)?/y);
    if (!opener)
      return { kind: 'character', test: this.native(this.take(CHARACTER) ?? this.fail('unmatched [ or \\')) };
    const index = opener === '(?:' ? undefined : ++this.groups;
    const body = this.nested(() => this.choice());
    if (!this.take(')')) this.fail('unmatched (');
    return index === undefined ? body : { kind: 'group', index, body };
  }

  /** JavaScript's own engine is safe for one character or one position. */
  private native(source: string): RegExp {
    const plain = source.replace(
      /(?!^)\[:([a-z]+):\]/g,
      (name, key: string) => CLASSES.get(key) ?? this.fail(`unknown ${name}`),
    );
    try {
      return new RegExp(plain, `${this.flags}y`);
    } catch {
      return this.fail(`invalid ${source}`);
    }
  }
}
