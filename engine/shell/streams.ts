import { Signal, type Task } from '../kernel/task.ts';
import { Failure, isTooLong } from './errors.ts';

/** Throws a `Failure` when it is full. Gives false when nothing reads it any more. */
export type Output = (text: string) => boolean | void;

/** Standard input, which commands share: what one leaves unread is there for the next. */
export class Input {
  constructor(
    private buffer = '',
    private readonly source?: () => Task<string | undefined>,
  ) {}

  *read(): Task<string | undefined> {
    const buffered = this.buffer;
    this.buffer = '';
    return buffered || (this.source && (yield* this.source()));
  }

  /** The next line, with its line break if it has one. */
  *line(): Task<string | undefined> {
    let line = '';
    for (let piece; !isTooLong(line.length) && (piece = yield* this.read()) !== undefined; line += piece) {
      const end = piece.indexOf('\n') + 1;
      if (end === 0) continue;
      this.buffer = piece.slice(end);
      return line + piece.slice(0, end);
    }
    return line || undefined;
  }
}

export class Pipe {
  readonly input = new Input('', () => this.read());
  hasReader = true;
  private hasWriter = true;
  private held = '';
  private readonly changed = new Signal();

  readonly write: Output = (text) => {
    if (isTooLong(this.held.length + text.length)) throw new Failure('write error: the pipe holds more than 64 MiB');
    if (this.hasReader) this.held += text;
    this.changed.notify();
    return this.hasReader;
  };

  end(): void {
    this.hasWriter = false;
    this.changed.notify();
  }

  private *read(): Task<string | undefined> {
    while (!this.held && this.hasWriter) yield* this.changed.wait();
    const text = this.held;
    this.held = '';
    return text || undefined;
  }
}
