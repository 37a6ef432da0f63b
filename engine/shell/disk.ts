import { Failure, isTooLong } from './errors.ts';
import type { Pace } from './pace.ts';
import type { Files } from './program.ts';

const STANDARD_DIRECTORIES = ['', '/', '/bin', '/dev', '/etc', '/home', '/root', '/tmp', '/usr', '/var'];
const MAX_FILES = 10_000;

/** Files with directories. A directory exists if a file lies in it, or if it is stored with a final slash. */
export class Disk {
  private unwatch: (() => void) | undefined;
  private created = 0;
  private growth = 0;

  constructor(
    readonly files: Files,
    private readonly pace: Pace,
  ) {}

  read(path: string): string | undefined {
    if (path === '/dev/null') return '';
    this.observe();
    return this.files.get(normalize(path));
  }

  write(path: string, text: string): void {
    this.store(normalize(path), text);
  }

  makeDirectory(path: string): void {
    this.store(`${normalize(path)}/`, '');
  }

  isDirectory(path: string): boolean {
    return path !== '' && (STANDARD_DIRECTORIES.includes(normalize(path)) || this.keysUnder(path).length > 0);
  }

  exists(path: string): boolean {
    return this.read(path) !== undefined || this.isDirectory(path);
  }

  /** The names in a directory, sorted. */
  list(directory: string): string[] {
    const names = this.keysUnder(directory).map((key) => key.slice(prefixOf(directory).length).split('/')[0] ?? '');
    return [...new Set(names)].filter(Boolean).sort();
  }

  paths(): string[] {
    this.observe();
    return [...this.files.keys()].map(normalize).sort();
  }

  /** Removes a file, or a directory with all in it. */
  remove(path: string): void {
    for (const key of [normalize(path), ...this.keysUnder(path)]) {
      const old = this.files.get(key);
      if (old === undefined) continue;
      this.files.delete(key);
      this.created--;
      this.growth -= old.length;
      this.pace.disturb();
    }
  }

  close(): void {
    this.unwatch?.();
  }

  private store(key: string, text: string): void {
    this.observe();
    const old = this.files.get(key);
    if (old === text || key === '/dev/null') return;
    const growth = this.growth + text.length - (old?.length ?? 0);
    if (isTooLong(Math.max(growth, text.length)) || (old === undefined && this.created >= MAX_FILES)) {
      throw new Failure(`${key}: No space left on device`);
    }
    if (old === undefined) this.created++;
    this.growth = growth;
    this.files.set(key, text);
    this.pace.disturb();
  }

  private keysUnder(directory: string): string[] {
    this.observe();
    const prefix = prefixOf(directory);
    const keys = [...this.files.keys()];
    this.pace.charge(keys.length / 16);
    return keys.filter((key) => key.startsWith(prefix) && (prefix !== '' || !key.startsWith('/')));
  }

  /** Files that cannot be watched may change at any time, so a loop that looks at them has to go on looking. */
  private observe(): void {
    this.unwatch ??= this.files.watch?.(() => this.pace.disturb());
    if (!this.unwatch) this.pace.effects++;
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

const prefixOf = (directory: string): string => normalize(directory).replace(/[^/]$/, '$&/');
