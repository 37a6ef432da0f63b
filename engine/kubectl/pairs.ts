import type { IntOrString, Labels } from '../model/types/index.ts';
import { Failure } from './errors.ts';
import { splitOnce } from './parse.ts';

/** Divides `TYPE NAME a=b c-` into what names objects, and the changes to them. `what` is a change's name. */
export function splitChanges(args: readonly string[], what: string): { names: string[]; changes: string[] } {
  const names = args.filter((arg) => !isChange(arg));
  const late = args.find((arg, at) => !isChange(arg) && at >= names.length);
  if (late !== undefined) throw new Failure(`all resources must be specified before ${what} changes: ${late}`);
  return { names, changes: args.filter(isChange) };
}

const isChange = (arg: string): boolean => /^[^=]+=|.-$/s.test(arg);

/** Reads `key=value` texts. `problem` words the error for one that is not. */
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
