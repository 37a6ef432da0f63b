import { InputError } from '../../util/input-error.ts';
import { LIMITS, mebibytes } from '../../util/limits.ts';

/** UTF-8, or UTF-16 with the byte-order mark that PowerShell writes. */
export function decodeText(bytes: Uint8Array, file: string): string {
  if (bytes.length > LIMITS.input && bytes.length > limitFor(bytes)) throw tooLarge(file, limitFor(bytes));
  const text = decode(bytes);
  const broken = /[\0\ufffd]/.exec(text);
  if (!broken) return text;
  const line = text.slice(0, broken.index).split('\n').length;
  throw new InputError('this is not UTF-8 or UTF-16 text. Save the file as UTF-8.', { file, line });
}

/** Bytes that are no text become U+FFFD. */
export function decode(bytes: Uint8Array): string {
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** How many bytes a file with this beginning may have. Only a list of objects can be a dump. */
export const limitFor = (head: Uint8Array): number =>
  /^\s*"?items"?:|"items":/m.test(decode(head.subarray(0, 2000))) ? LIMITS.dump : LIMITS.input;

/** Whether the text tells of a node that has run. */
export const mayBeDump = (text: string): boolean =>
  (text.includes('kubeletVersion') || text.includes('allocatable')) &&
  /\bkubeletVersion"?: ?"?v?\d|\ballocatable"?: ?\{?\s*"?cpu"?: ?["']?\d/.test(text);

/** Undoes what editors and web pages do to text. Every line keeps its number. */
export function cleanText(text: string, file: string): string {
  if (text.length > LIMITS.input) throw tooLarge(file, LIMITS.input);
  if (text.split(/\r\n?|\n/, LIMITS.lines + 1).length > LIMITS.lines)
    throw new InputError(`it is past the limit of ${LIMITS.lines} lines.`, { file });
  const lines = text.replace(/\r\r?\n?/g, '\n').replace(/^[\ufeff\u200b]+/gm, '');
  // Unusual spaces in the indentation or after a colon came from a web page. Anywhere else they are intended.
  const isFromWebPage = /(^ *-?|:)[\u00a0\u2002-\u200a\u202f]/m.test(lines);
  return dedent(isFromWebPage ? lines.replace(/[\u00a0\u2002-\u200a\u202f]/g, ' ') : lines);
}

/** Removes the indentation that all lines share: spaces, tabs or the `>` of a quotation. */
export function dedent(text: string): string {
  const lines = text.split('\n');
  const counts = (line: string): boolean => /[^\s>]/.test(line) && !/^\s*#|^(---|\.\.\.)\s*$/.test(line);
  let shared = /^[\s>]*/.exec(lines.find(counts) ?? '')?.[0] ?? '';
  for (const line of lines) while (shared && counts(line) && !line.startsWith(shared)) shared = shared.slice(0, -1);
  if (!shared) return text;
  return lines
    .map((line) => (line.startsWith(shared) ? line.slice(shared.length) : line.replace(/^[\s>]+/, '')))
    .join('\n');
}

/** Whether the text is meant as a link, whole or not, alone or within a message. */
export function isLink(text: string): boolean {
  if (/^\s*(https?:\/\/\S*(#|\s*$)|#s\d+\.)/.test(text)) return !/^\s*(apiVersion:|kubectl )/m.test(text);
  // A scenario or a manifest may mention a link.
  return (
    /(#|%23|%2523)s\d+\.[\w\\-]/.test(text) && !/\b(apiVersion|format|steps)["']?\s*:|^[ $]*(kubectl|k) /m.test(text)
  );
}

const tooLarge = (file: string, limit: number): InputError =>
  new InputError(`it is past the limit of ${mebibytes(limit)}.`, { file });
