import { useEffect, useState } from 'react';
import { openFile } from '../opening.ts';

/** Opens a file that is dropped anywhere, unless what it fell on has a use for it. */
export function DropZone() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', listener: (event: DragEvent) => void): void =>
      addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && listener(event), listening);
    on('dragover', (event) => {
      event.preventDefault();
      setOver(true);
    });
    on('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    on('drop', (event) => {
      setOver(false);
      const file = event.dataTransfer?.files[0];
      if (file && !event.defaultPrevented) void openFile(file);
      event.preventDefault();
    });
    return () => listening.abort();
  }, []);
  if (!isOver) return null;
  return (
    <p className="pointer-events-none fixed inset-2 z-40 grid place-items-center rounded-2xl border-2 border-dashed border-accent bg-panel/85 text-lg font-medium">
      Drop manifests, a scenario or a recording to open it
    </p>
  );
}
