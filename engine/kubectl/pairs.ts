import type { IntOrString, Labels } from '../model/types/index.ts';
import { Failure } from './errors.ts';
import { splitOnce } from './parse.ts';

/** Splits `TYPE NAME a=b c-` into the names and the changes. `what` is for the error: `label`, `image`… */
export function splitChanges(args: readonly string[], what: string): { names: string[]; changes: string[] } {
  const names = args.filter((arg) => !isChange(arg));
  const late = args.find((arg, at) => !isChange(arg) && at >= names.length);
  if (late !== undefined) throw new Failure(`all resources must be specified before ${what} changes: ${late}`);
  return { names, changes: args.filter(isChange) };
}

const isChange = (arg: string): boolean => /^[^=]+=|.-$/s.test(arg);

/** Reads `key=value` texts. `problem` gives the error message for a malformed one. */
export function parsePairs(texts: readonly string[], problem: (text: string) => string): Labels {
  return Object.fromEntries(
    texts.map((text) => {
      const [key, value] = splitOnce(text, '=');
      if (!key || value === undefined) throw new Failure(problem(text));
      return [key, value];
    }),
  );
}

export const parseLabels = (texts: readonly string[]): Labels =>
  parsePairs(texts, (text) => `unexpected label spec: ${text}`);

export const parseResources = (texts: readonly string[]): Labels =>
  parsePairs(texts, (text) => `Invalid argument syntax ${text}, expected <resource>=<value>`);

/** The API leaves out empty maps. */
export const unlessBlank = (map: Labels): Labels | undefined => (Object.keys(map).length > 0 ? map : undefined);

export const intOrString = (text: string): IntOrString => (/^\d+$/.test(text) ? Number(text) : text);
