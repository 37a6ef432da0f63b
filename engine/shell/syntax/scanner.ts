import { Fatal } from '../errors.ts';

const MAX_NESTING = 64;

/** A position in a text. Its patterns must be sticky. */
export class Scanner {
  position = 0;

  constructor(
    readonly text: string,
    public depth = 0,
  ) {}

  get next(): string {
    return this.text.charAt(this.position);
  }

  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    return pattern.exec(this.text)?.[0];
  }

  take(token: RegExp | string): string | undefined {
    if (typeof token === 'string' && !this.text.startsWith(token, this.position)) return undefined;
    const found = typeof token === 'string' ? token : this.peek(token);
    this.position += found?.length ?? 0;
    return found;
  }

  takeCharacter(): string {
    return this.text.charAt(this.position++);
  }

  nested<Result>(read: () => Result): Result {
    if (++this.depth > MAX_NESTING) this.fail('nested too deeply');
    const result = read();
    this.depth--;
    return result;
  }

  fail(problem: string): never {
    throw new Fatal(`syntax error: ${problem}`);
  }

  unexpected(expected?: string): never {
    const token = this.peek(/[^\s;&|()<>]+|;;|&&|\|\||./y);
    const found = token ? `"${token}"` : this.next ? 'newline' : 'end of file';
    this.fail(`unexpected ${found}${expected ? ` (expecting "${expected}")` : ''}`);
  }
}
