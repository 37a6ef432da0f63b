import { LineCounter, parseAllDocuments } from 'yaml';
import { InputError } from './input-error.ts';

export { InputError };

/** The documents of a YAML or JSON file, with YAML 1.1 scalars as kubectl reads them. */
export function readManifests(text: string, file: string): { documents: { value: unknown; line: number }[] } {
  const lineCounter = new LineCounter();
  const options = { lineCounter, merge: true, version: '1.1', customTags: withoutDates } as const;
  const documents = parseAllDocuments(text, options).map((document) => {
    const [error] = document.errors;
    if (error) throw new InputError(error.message, { file, line: error.linePos?.[0].line });
    const value: unknown = document.toJS();
    return { value, line: lineCounter.linePos(document.range[0]).line };
  });
  return { documents: documents.filter(({ value }) => value !== null) };
}

const withoutDates = <Tag extends string | { tag: string; format?: string }>(tags: Tag[]): Tag[] =>
  tags.filter((tag) => typeof tag === 'string' || (!tag.tag.endsWith('timestamp') && tag.format !== 'TIME'));
