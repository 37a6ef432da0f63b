import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import type { Draft } from '../work.ts';
import type { Drafting } from './drafts.ts';

/** Discard, and the ways to get a text back. `children` are more items for the menu. */
export function DraftButtons({ drafting, children = [] }: { drafting: Drafting; children?: ReactNode[] }) {
  const { draft, earlier, discard, undoDiscard, bringBack } = drafting;
  return (
    <>
      {earlier.length + children.length > 0 && (
        <Menu face={<History />} aria-label="Earlier texts" title="Bring an earlier text back">
          {earlier.map((other) => (
            <MenuItem
              key={other.text}
              label={`${other.appliedAs === undefined ? 'Discarded' : 'Applied'} at ${new Date(other.endedAt).toLocaleTimeString()}`}
              detail={<code>{typedLines(other)}</code>}
              onSelect={() => bringBack(other)}
            />
          ))}
          {children}
        </Menu>
      )}
      {draft && (
        <Button look="quiet" onClick={discard}>
          Discard
        </Button>
      )}
      {undoDiscard && (
        <Button look="quiet" title="The text that you discarded (Ctrl+Z)" onClick={undoDiscard}>
          Bring back
        </Button>
      )}
    </>
  );
}

/** The first few lines that set a draft apart from the text that it began as. */
function typedLines({ text, base }: Draft): string {
  const known = new Set(base.split('\n'));
  const lines = text.split('\n').filter((line) => !known.has(line));
  return lines.slice(0, 5).join(' ').slice(0, 200) || 'Lines were removed';
}
