import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { LIMITS } from '../limits.ts';
import { InputError } from '../manifests/input-error.ts';
import { decodeText } from '../manifests/text.ts';
import { isLink } from '../scenario/link.ts';
import { type Input, readInput } from '../scenario/read.ts';

const CAUSES = new Map([
  ['ENOENT', 'there is no such file'],
  ['EISDIR', 'it is a folder, not a file'],
  ['EACCES', 'it may not be read'],
]);

/** Reads the one FILE, LINK or `-` that a command takes. */
export async function readSource([source, ...others]: string[], kubernetes?: string): Promise<Input> {
  if (source === undefined || others.length > 0)
    throw new InputError('Give one file, one link, or - for standard input. See kubesim --help.');
  if (isLink(source)) return readInput(source, 'link', kubernetes);
  const file = source === '-' ? 'standard input' : basename(source);
  return readInput(decodeText(await readBytes(source), file), file, kubernetes);
}

/** Stops at the limit, so that an endless stream is refused too. */
async function readBytes(file: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      const bytes = Buffer.from(chunk);
      chunks.push(bytes);
      size += bytes.length;
      if (size > LIMITS.input) break;
    }
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? String(error.code) : '';
    throw new InputError(CAUSES.get(code) ?? `it cannot be read (${code})`, { file });
  }
  return Buffer.concat(chunks);
}
