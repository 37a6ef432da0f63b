import { CircleAlert } from 'lucide-react';
import type { Fault } from './Editor.tsx';

export function Faults({ faults, onGo }: { faults: Fault[]; onGo: (line: number) => void }) {
  return faults.map(({ line, message }) => (
    <p key={`${line} ${message}`} className="flex gap-1.5 text-bad wrap-anywhere">
      <CircleAlert aria-label="Error" className="mt-px size-3.5 shrink-0" />
      <span>
        {line !== undefined && (
          <button type="button" className="link mr-1" onClick={() => onGo(line)}>
            Line {line}:
          </button>
        )}
        {message}
      </span>
    </p>
  ));
}
