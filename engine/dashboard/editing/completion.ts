import { groupKindOf } from '../../model/group-kind.ts';
import { fieldsAt, hasSchema } from '../../model/schema/table.ts';
import type { Session } from '../session.ts';

interface Suggestion {
  label: string;
  detail?: string;
  /** What is put in, if that is more than the label. */
  apply?: string;
}

/** A line's indent, with any list dashes; its key, if it has got that far; and what follows. */
const LINE = /^([ -]*)(?:([\w./-]+):(?: +|$))?(.*)$/;

/** The fields or values that may stand at a position in YAML. It goes by indentation, since the text is half typed. */
export function fieldSuggestions(
  session: Session,
  { text, position }: { text: string; position: number },
): Suggestion[] {
  const above = (
    text
      .slice(0, position)
      .split(/^---.*\n/m)
      .at(-1) ?? ''
  ).split('\n');
  const below = (text.slice(position).split(/^---/m)[0] ?? '').split('\n').slice(1);
  const [, indent = '', key, typed = ''] = LINE.exec(above.pop() ?? '') ?? [];
  if (!/^[\w./]*$/.test(typed)) return [];
  const kind = /^kind: *["']?(\w+)/m.exec([...above, ...below].join('\n'))?.[1] ?? '';
  const path = parentsOf(above, indent.length);
  if (path.length === 0 && (key === 'kind' || key === 'apiVersion')) {
    const { discovery } = session.simulation.connection.server;
    const resources = discovery
      .all()
      .filter((resource) => (key === 'kind' || !kind ? hasSchema(resource.groupKind) : resource.kind === kind));
    const names = resources.flatMap((resource) => (key === 'kind' ? resource.kind : resource.versions));
    return [...new Set(names)].map((label) => ({ label }));
  }
  const apiVersion = /^apiVersion: *["']?([\w./-]+)/m.exec([...above, ...below].join('\n'))?.[1];
  const type = groupKindOf({ apiVersion, kind });
  const fields = fieldsAt(type, path);
  if (key !== undefined || !fields) {
    const field = key === undefined ? fieldsAt(type, path.slice(0, -1))?.get(path.at(-1) ?? '') : fields?.get(key);
    return (field?.type === 'bool' ? ['true', 'false'] : (field?.values ?? [])).map((label) => ({ label }));
  }
  const given = [
    ...(indent.includes('-') ? [] : siblingsIn(above.toReversed(), indent.length, true)),
    ...siblingsIn(below, indent.length, false),
  ];
  return [...fields]
    .filter(([name]) => name !== 'status' && !given.includes(name))
    .map(([label, { type, required }]) => ({
      label,
      detail: required ? `${type}, required` : type,
      apply: `${label}: `,
    }));
}

function parentsOf(above: string[], column: number): string[] {
  const path: string[] = [];
  let depth = column;
  for (const line of above.toReversed()) {
    const [, indent = '', key] = LINE.exec(line) ?? [];
    if (key === undefined || indent.length >= depth) continue;
    path.unshift(key);
    depth = indent.length;
  }
  return path;
}

/** The keys of the same mapping, in lines that lead away from the cursor. */
function siblingsIn(lines: string[], column: number, isUpwards: boolean): string[] {
  const keys: string[] = [];
  for (const line of lines) {
    const [, indent = '', key] = LINE.exec(line) ?? [];
    if (key === undefined || indent.length > column) continue;
    const startsItem = indent.includes('-');
    if (indent.length === column && (isUpwards || !startsItem)) keys.push(key);
    if (indent.length < column || startsItem) break;
  }
  return keys;
}
