import type { Draft, Meanwhile as Changes } from '../../engine/dashboard/drafting.ts';
import { Button } from '../ui/Button.tsx';

export type Winner = Draft['winner'];

interface Props extends Changes {
  onChoose: (winner: Winner) => void;
}

/** What has changed since a draft began, and the choice where the draft changes the same thing. */
export function Meanwhile({ conflicts = [], isMerged, onChoose }: Props) {
  if (conflicts.length === 0)
    return isMerged && <p>This has changed since you began. Applying keeps those changes, and adds yours.</p>;
  return (
    <div className="space-y-1 wrap-anywhere">
      <p className="text-warn">Since you began, something that you edited has changed too. Choose which to apply.</p>
      <ul className="max-h-24 overflow-auto">
        {conflicts.map(({ place, mine, theirs }, index) => (
          <li key={index}>
            <code>{place}</code>: yours is <b>{mine}</b>, the newer is <b>{theirs}</b>
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-2">
        <Button onClick={() => onChoose('mine')}>Use mine</Button>
        <Button onClick={() => onChoose('theirs')}>Use the newer</Button>
      </div>
    </div>
  );
}
