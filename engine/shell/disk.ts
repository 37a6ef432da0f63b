import { Failure, isTooLong } from './errors.ts';
import type { Pace } from './pace.ts';
import type { Files } from './program.ts';

const STANDARD_DIRECTORIES = ['', '/', '/bin', '/dev', '/etc', '/home', '/root', '/tmp', '/usr', '/var'];
const MAX_FILES = 10_000;

interface Usage {
  created: number;
  growth: number;
  unwatch?: () => void;
}

/** Files with directories. A directory exists if a file lies in it, or if it is stored with a final slash. */
export class Disk {
  constructor(
    readonly files: Files,
    private readonly pace: Pace,
    /** Where relative paths start. A scenario's own files have no directory. */
    readonly directory = '',
    private readonly usage: Usage = { created: 0, growth: 0 },
  ) {}

  /** The same files, seen from another directory. */
  from(directory: string): Disk {
    return new Disk(this.files, this.pace, this.resolve(directory), this.usage);
  }

  read(path: string): string | undefined {
    if (path === '/dev/null') return '';
    this.observe();
    return this.files.get(this.resolve(path));
  }

  write(path: string, text: string): void {
    this.store(this.resolve(path), text);
  }

  makeDirectory(path: string): void {
    this.store(`${this.resolve(path)}/`, '');
  }

  isDirectory(path: string): boolean {
    return path !== '' && (STANDARD_DIRECTORIES.includes(this.resolve(path)) || this.keysUnder(path).length > 0);
  }

  exists(path: string): boolean {
    return this.read(path) !== undefined || this.isDirectory(path);
  }

  /** The names in a directory, sorted. */
  list(directory: string): string[] {
    const names = this.keysUnder(directory).map(
      (key) => key.slice(prefixOf(this.resolve(directory)).length).split('/')[0] ?? '',
    );
    return [...new Set(names)].filter(Boolean).sort();
  }

  /** Every path in full, or those below the directory as they are seen from it. */
  paths(areAbsolute: boolean): string[] {
    const prefix = areAbsolute ? '' : prefixOf(this.directory);
    return this.keysUnder(areAbsolute ? '/' : '.')
      .map((key) => normalize(key.slice(prefix.length)))
      .filter(Boolean)
      .sort();
  }

  /** Copies a file, or a directory with all in it. */
  copy(source: string, target: string): void {
    const [from, to] = [this.resolve(source), this.resolve(target)];
    if (prefixOf(to).startsWith(prefixOf(from))) throw new Failure(`can't copy '${source}' onto itself`);
    const text = this.read(source);
    if (text !== undefined) return this.store(to, text);
    for (const key of this.keysUnder(source))
      this.store(prefixOf(to) + key.slice(prefixOf(from).length), this.files.get(key) ?? '');
  }

  /** Removes a file, or a directory with all in it. */
  remove(path: string): void {
    for (const key of [this.resolve(path), ...this.keysUnder(path)]) {
      const old = this.files.get(key);
      if (old === undefined) continue;
      this.files.delete(key);
      this.usage.created--;
      this.usage.growth -= old.length;
      this.pace.disturb();
    }
  }

  close(): void {
    this.usage.unwatch?.();
  }

  private resolve(path: string): string {
    return normalize(path.startsWith('/') ? path : prefixOf(this.directory) + path);
  }

  private store(key: string, text: string): void {
    this.observe();
    const old = this.files.get(key);
    if (old === text || key === '/dev/null') return;
    const growth = this.usage.growth + text.length - (old?.length ?? 0);
    if (isTooLong(Math.max(growth, text.length)) || (old === undefined && this.usage.created >= MAX_FILES)) {
      throw new Failure(`${key}: No space left on device`);
    }
    if (old === undefined) this.usage.created++;
    this.usage.growth = growth;
    this.files.set(key, text);
    this.pace.disturb();
  }

  private keysUnder(directory: string): string[] {
    this.observe();
    const prefix = prefixOf(this.resolve(directory));
    const keys = [...this.files.keys()];
    this.pace.charge(keys.length / 16);
    return keys.filter((key) => key.startsWith(prefix) && (prefix !== '' || !key.startsWith('/')));
  }

  /** Files that cannot be watched may change at any time, so a loop that looks at them has to go on looking. */
  private observe(): void {
    this.usage.unwatch ??= this.files.watch?.(() => this.pace.disturb());
    if (!this.usage.unwatch) this.pace.effects++;
  }
}

function normalize(path: string): string {
  const names: string[] = [];
  for (const name of path.split('/')) {
    if (name === '..') names.pop();
    else if (name && name !== '.') names.push(name);
  }
  return (path.startsWith('/') ? '/' : '') + names.join('/');
}

const prefixOf = (directory: string): string => directory.replace(/[^/]$/, '$&/');
