import { memo, type ReactNode } from 'react';

const MOST_TEXT = 20_000;
const INLINE =
  /(`[^`]{1,500}`|\*\*[^*]{1,500}\*\*|(?<![\w*])\*[^*\s][^*]{0,500}\*|(?<!\w)_[^_\s][^_]{0,500}_(?!\w)|\[[^\]]{1,500}\]\(https?:\/\/[^\s)]{1,2000}\)|https?:\/\/[^\s<>"]{0,2000}[\w/])/;
const ITEM = /^ {0,3}(?:[-*]|\d+\.) /m;

/** Paragraphs, lists, code, emphasis and http links. Anything else, HTML and images included, stays text. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const parts = text.slice(0, MOST_TEXT).split(/^```.*\n?/m);
  return (
    <div className="space-y-2 wrap-anywhere">
      {parts.map((part, index) =>
        index % 2 === 1 ? (
          <pre key={index} className="rounded-md bg-sunken p-2 text-xs whitespace-pre-wrap">
            {part.trimEnd()}
          </pre>
        ) : (
          part.split(/\n\s*\n/).map((block, position) => <Block key={`${index}.${position}`} text={block} />)
        ),
      )}
    </div>
  );
});

function Block({ text }: { text: string }) {
  const [lead = '', ...items] = text.split(ITEM);
  const heading = /^\s*#+ (.*)/s.exec(lead)?.[1];
  const [List, marker] = /\d/.test(ITEM.exec(text)?.[0] ?? '')
    ? (['ol', 'list-decimal'] as const)
    : (['ul', 'list-disc'] as const);
  return (
    <>
      {lead.trim() && <p className={heading && 'font-semibold'}>{inline(heading ?? lead)}</p>}
      {items.length > 0 && (
        <List className={`pl-5 ${marker}`}>
          {items.map((item, index) => (
            <li key={index}>{inline(item)}</li>
          ))}
        </List>
      )}
    </>
  );
}

function inline(text: string): ReactNode[] {
  return text.split(INLINE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith('`'))
      return (
        <code key={index} className="rounded bg-sunken px-1 text-[0.9em]">
          {part.slice(1, -1)}
        </code>
      );
    if (part.startsWith('**')) return <strong key={index}>{inline(part.slice(2, -2))}</strong>;
    if (/^[*_]/.test(part)) return <em key={index}>{inline(part.slice(1, -1))}</em>;
    const [, label = part, url = part] = /^\[([^\]]+)\]\((.*)\)$/.exec(part) ?? [];
    return (
      <a key={index} href={url} target="_blank" rel="noreferrer" className="link">
        {label}
      </a>
    );
  });
}
