import { fromBase64, toBase64 } from '../../util/base64.ts';
import type { SecretValue } from './values.ts';

/** It needs no quotes in YAML, JSON, the shell or a pattern, and a script can still tell two values apart. */
const PLACEHOLDER = /blanked-(\d+)/g;
/** What quoting, escaping, indenting and wrapping add to a value. */
const NOISE = /\\+u([\da-fA-F]{4})|\\+[nrt]?|[\s"']+/g;

const SHORT = 6;

/** One way to write a value. */
interface Spelling {
  value: SecretValue;
  written: string;
  /** Without noise. */
  bare: string;
  /** What takes its place. */
  blank: string;
}

interface Occurrence extends Spelling {
  from: number;
  to: number;
}

/** Whether nothing of a value is left but a placeholder. */
export const isBlank = ({ text }: SecretValue): boolean =>
  text.trim() === '' || /^blanked-\d+$/.test(withoutNoise(text));

/** A short text or a plain word may well stand somewhere for another reason: `1`, `true`, `admin`, `postgres`. */
export const isCommon = (bare: string): boolean => bare.length < SHORT || /^[a-z]{1,8}$/.test(bare);

/** Finds values in texts, however they are quoted, escaped or encoded, and puts placeholders in their place. */
export class Blanker {
  /** The longest first, since one value may hold another. */
  private readonly spellings: Spelling[];
  /** What a value becomes inside the base64 of a longer text. It can be found there, but not replaced. */
  private readonly embedded: { value: SecretValue; bare: string }[];

  /** `existing` is the text whose own placeholders must not be given again. */
  constructor(values: readonly SecretValue[], existing: string) {
    let number = [...existing.matchAll(PLACEHOLDER)].reduce((most, [, taken]) => Math.max(most, Number(taken)), 0);
    const placeholders = new Map<string, string>();
    const spellings = values.flatMap((value) => {
      const bare = withoutNoise(value.text);
      const placeholder = placeholders.get(bare) ?? `blanked-${++number}`;
      placeholders.set(bare, placeholder);
      return spellingsOf(value, placeholder);
    });
    const parts = values.flatMap((value) =>
      partsOf(value.text).flatMap((text) =>
        spellingsOf({ key: value.key, text }, placeholders.get(withoutNoise(value.text)) ?? ''),
      ),
    );
    // A whole value wins over an equal part of another.
    const distinct = new Map([...parts, ...spellings].map((spelling) => [spelling.bare, spelling]));
    this.spellings = [...distinct.values()]
      .filter(({ bare }) => bare)
      .toSorted((a, b) => b.bare.length - a.bare.length);
    this.embedded = values.flatMap((value) => insideBase64(value.text.trim()).map((bare) => ({ value, bare })));
  }

  /** In order, and without overlaps. */
  find(text: string): Occurrence[] {
    const { bare, starts, ends } = mapNoise(text);
    const taken = new Uint8Array(text.length);
    const found: Occurrence[] = [];
    const take = (spelling: Spelling, from: number, to: number): void => {
      if (taken.subarray(from, to).includes(1)) return;
      if (isCommon(spelling.bare) && !standsAlone(text, from, to, spelling)) return;
      taken.fill(1, from, to);
      found.push({ ...spelling, from, to });
    };
    for (const { 0: placeholder, index } of text.matchAll(PLACEHOLDER))
      taken.fill(1, index, index + placeholder.length);
    for (const spelling of this.spellings) {
      for (const at of indexesOf(spelling.bare, bare))
        take(spelling, starts[at] ?? 0, ends[at + spelling.bare.length - 1] ?? 0);
      // After a backslash, a first `n`, `r` or `t` was taken for noise.
      for (const at of indexesOf(spelling.written, text)) take(spelling, at, at + spelling.written.length);
    }
    return found.toSorted((a, b) => a.from - b.from);
  }

  blank(text: string): string {
    let [result, copied] = ['', 0];
    for (const { from, to, blank } of this.find(text)) {
      result += text.slice(copied, from) + blank;
      copied = to;
    }
    return result + text.slice(copied);
  }

  /** A value that is still in the text, and cannot be there by chance. */
  leftIn(text: string): SecretValue | undefined {
    const bare = withoutNoise(text);
    const plain = this.find(text).find((occurrence) => !isCommon(occurrence.bare));
    return (plain ?? this.embedded.find((form) => bare.includes(form.bare)))?.value;
  }
}

function spellingsOf(value: SecretValue, placeholder: string): Spelling[] {
  const { text, encoded = toBase64(text) } = value;
  const { starts, ends } = mapNoise(text);
  if (starts.length === 0) return [];
  // Noise at either end stays: it may be a quote of the text around.
  const [before, after] = [text.slice(0, starts[0]), text.slice(ends.at(-1))];
  const core = text.slice(before.length, text.length - after.length);
  const forms = [
    // The way through base64 mends half a surrogate pair, which no URL can hold.
    [encodeURIComponent(fromBase64(toBase64(core))), placeholder],
    [core, placeholder],
    [toBase64(core), toBase64(placeholder)],
    [toBase64(`${core}\n`), toBase64(`${placeholder}\n`)],
    [encoded, toBase64(before + placeholder + after)],
  ];
  return forms.map(([written = '', blank = '']) => ({ value, written, bare: withoutNoise(written), blank }));
}

/** The secrets within a value that is a configuration file, a URL or a key: each may also stand alone. */
function partsOf(text: string): string[] {
  const patterns = [
    /(?:password|passwd|pass|pwd|token|secret|key|auth)["']? ?[:=] ?["']?([^\s"',;&}]+)/gi,
    /:\/\/[^\s:@/]{0,100}:([^\s@/]{1,200})@/g,
    /^ *([A-Za-z0-9+/]{20,}=*)\r?$/gm,
  ];
  const parts = patterns.flatMap((pattern) => [...text.matchAll(pattern)].map(([, part = '']) => part));
  return parts.filter((part) => !isCommon(part));
}

/** One for each place in base64's groups of three bytes, without the characters that its neighbours affect. */
const insideBase64 = (text: string): string[] =>
  ['', '.', '..'].map((lead) => toBase64(lead + text).slice(lead ? 4 : 0, -4)).filter(({ length }) => length >= 8);

/** As it was written, and, if it is very short, not as a part of a name such as `node-1` or `admin-tools`. */
function standsAlone(text: string, from: number, to: number, { written }: Spelling): boolean {
  if (text.slice(from, to).replaceAll('\\', '') !== written.replaceAll('\\', '')) return false;
  if (written.length >= SHORT) return true;
  const before = text.slice(Math.max(0, from - 3), from);
  // After an escape such as `\n`, or attached to a flag, as in `mysql -proot`.
  return (
    (/(\\[nrt]| -[a-z])$/.test(before) || !/[a-z\d][-_.]?$/i.test(before)) &&
    !/^[-_.]?[a-z\d]/i.test(text.slice(to, to + 2))
  );
}

function* indexesOf(part: string, text: string): Generator<number> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) yield at;
}

const unescaped = (code: string | undefined): string =>
  code ? String.fromCharCode(parseInt(code, 16)).replace(/[\s"'\\]/, '') : '';

const withoutNoise = (text: string): string => text.replace(NOISE, (_, code?: string) => unescaped(code));

/** The text without noise, and where in the text each of its characters starts and ends. */
function mapNoise(text: string): { bare: string; starts: Int32Array; ends: Int32Array } {
  const bare = withoutNoise(text);
  const [starts, ends] = [new Int32Array(bare.length), new Int32Array(bare.length)];
  let [at, count] = [0, 0];
  const keep = (end: number): void => {
    starts[count] = at;
    ends[count++] = at = end;
  };
  for (const { 0: noise, 1: code, index } of text.matchAll(NOISE)) {
    while (at < index) keep(at + 1);
    if (unescaped(code)) keep(index + noise.length);
    at = index + noise.length;
  }
  while (at < text.length) keep(at + 1);
  return { bare, starts, ends };
}
