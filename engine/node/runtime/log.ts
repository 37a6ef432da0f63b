import { Signal } from '../../kernel/task.ts';

const MAX_LINES = 2000;
const MAX_CHARACTERS = 256 * 1024;
const MAX_LINE_LENGTH = 16 * 1024;

/** A container's output. As with log rotation, only the latest lines are kept. */
export class Log {
  readonly lines: { time: number; text: string }[] = [];
  /** How many lines came before `lines[0]`. */
  dropped = 0;
  /** Also notified when the container ends. */
  readonly grown = new Signal();
  /** Output that no newline has ended yet. */
  private partial = '';
  private characters = 0;

  write(time: number, output: string): void {
    const parts = (this.partial + output).split('\n');
    this.partial = parts.pop() ?? '';
    for (const part of parts) this.append(time, `${part}\n`);
    if (this.partial.length > MAX_LINE_LENGTH) this.flush(time);
  }

  flush(time: number): void {
    if (this.partial) this.append(time, this.partial);
    this.partial = '';
    this.grown.notify();
  }

  private append(time: number, text: string): void {
    if (this.lines.length >= MAX_LINES || this.characters > MAX_CHARACTERS) this.rotate();
    this.lines.push({ time, text });
    this.characters += text.length;
    this.grown.notify();
  }

  private rotate(): void {
    const old = this.lines.splice(0, Math.ceil(this.lines.length / 2));
    this.dropped += old.length;
    for (const { text } of old) this.characters -= text.length;
  }
}
