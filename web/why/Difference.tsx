import { diffLines } from 'diff';
import { useMemo } from 'react';

/** Beyond this many changed lines, finding the smallest difference takes too long. */
const MOST_EDITS = 1000;
const TONES = { '+': 'bg-good/15', '−': 'bg-bad/15', ' ': 'text-muted' };

interface Row {
  sign: keyof typeof TONES;
  text: string;
}

/** Two versions of an object as YAML. A version is empty where the object did not exist. */
export function Difference({ before, after }: { before: string; after: string }) {
  const rows = useMemo(() => withParents(compare(before, after)), [before, after]);
  const isEdit = before !== '' && after !== '';
  return (
    <details open={isEdit} aria-label="YAML difference">
      <summary className="cursor-pointer font-semibold">
        {isEdit ? 'What changed' : after ? 'What was created' : 'What was removed'}
      </summary>
      <div className="mt-1 rounded-lg bg-canvas py-1 font-mono text-xs">
        {rows.map(({ sign, text }, index) => (
          <div key={index} className={`flex gap-1 px-1.5 whitespace-pre-wrap wrap-anywhere ${TONES[sign]}`}>
            <span className="w-2 shrink-0">{sign}</span> {text}
          </div>
        ))}
        {rows.length === 0 && <p className="px-1.5 text-muted">Nothing but its resourceVersion.</p>}
      </div>
    </details>
  );
}

function compare(before: string, after: string): Row[] {
  const rowsOf = (sign: Row['sign'], lines: string): Row[] =>
    (lines.match(/.+/g) ?? []).map((text) => ({ sign, text }));
  const parts = diffLines(before, after, { maxEditLength: MOST_EDITS });
  if (!parts) return [...rowsOf('−', before), ...rowsOf('+', after)];
  return parts.flatMap(({ added, removed, value }) => rowsOf(added ? '+' : removed ? '−' : ' ', value));
}

/** The changed lines, and the unchanged ones that say where they are: their parent keys, and a list item's name or type. */
function withParents(rows: Row[]): Row[] {
  const kept = new Set<Row>();
  let parents: Row[] = [];
  let changedItem: Row | undefined;
  for (const row of rows) {
    parents = parents.filter((parent) => depthOf(parent) < depthOf(row));
    if (row.sign !== ' ') changedItem = parents.findLast(startsItem);
    const namesItem = changedItem && changedItem === parents.at(-1) && /^ *(name|type):/.test(row.text);
    if (row.sign !== ' ' || namesItem) for (const shown of [...parents, row]) kept.add(shown);
    parents.push(row);
  }
  return rows.filter((row) => kept.has(row));
}

const startsItem = ({ text }: Row): boolean => /^ *- /.test(text);

/** kubectl does not indent a list under its key. */
const depthOf = (row: Row): number => row.text.search(/\S/) + (startsItem(row) ? 1 : 0);
