import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { decodeText, isLink, limitFor, mayBeDump } from '../scenario/manifests/text.ts';
import { type Input, readText } from '../scenario/read.ts';
import { InputError } from '../util/input-error.ts';
import { LIMITS } from '../util/limits.ts';

export const STANDARD_INPUT = 'standard input';

/** Each stands for its folder. */
const PROJECT_FILES = ['kustomization', 'kustomization.yaml', 'kustomization.yml', 'chart.yaml'];

const CAUSES = new Map([
  ['ENOENT', 'there is no such file'],
  ['EISDIR', 'it is a folder, not a file'],
  ['EACCES', 'it may not be read'],
]);

/** Reads what a command is given: a link, or files, folders and `-`. */
export async function readSource(sources: string[], kubernetes?: string): Promise<Input> {
  const [source] = sources;
  if (source === undefined || (sources.length > 1 && sources.some(isLink)))
    throw new InputError('Give files and folders, one link, or - for standard input. See kubesim --help.');
  if (sources.length > 1 || PROJECT_FILES.includes(basename(source).toLowerCase()) || isFolder(source))
    return (await import('./repository.ts')).readPaths(sources, kubernetes);
  const isGivenLink = isLink(source);
  const file = isGivenLink ? 'link' : source === '-' ? STANDARD_INPUT : basename(source);
  const text = isGivenLink ? source : decodeText(source === '-' ? await readStandardInput() : readBytes(source), file);
  const read = isLink(text) || mayBeDump(text) ? (await import('../scenario/input.ts')).readInput : readText;
  return read(text, file, kubernetes);
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function readBytes(file: string): Uint8Array {
  const bytes = new LimitedBytes();
  try {
    for (const chunk of chunksOf(file)) if (!bytes.add(chunk)) break;
  } catch (error) {
    throw unreadable(error, file);
  }
  return Buffer.concat(bytes.chunks);
}

export async function readStandardInput(): Promise<Uint8Array> {
  const bytes = new LimitedBytes();
  try {
    for await (const chunk of process.stdin) if (!bytes.add(chunk)) break;
  } catch (error) {
    throw unreadable(error, STANDARD_INPUT);
  }
  return Buffer.concat(bytes.chunks);
}

export function unreadable(error: unknown, file: string): InputError {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  return new InputError(CAUSES.get(code) ?? `it cannot be read (${code})`, { file });
}

class LimitedBytes {
  readonly chunks: Buffer[] = [];
  private size = 0;

  /** False once it is past the limit, so that an endless stream is refused too. */
  add(chunk: Uint8Array): boolean {
    this.chunks.push(Buffer.from(chunk));
    this.size += chunk.length;
    return this.size <= LIMITS.input || this.size <= limitFor(Buffer.concat(this.chunks, 2000));
  }
}

/** Node takes longer to load its streams than to read a scenario. */
function* chunksOf(file: string): Generator<Uint8Array> {
  const descriptor = openSync(file, 'r');
  const buffer = new Uint8Array(1 << 16);
  try {
    for (let size; (size = readSync(descriptor, buffer));) yield buffer.subarray(0, size);
  } finally {
    closeSync(descriptor);
  }
}
