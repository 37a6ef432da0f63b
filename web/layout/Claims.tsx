import { useView } from '../engine.ts';
import Evidence from '../gallery/Evidence.tsx';
import { useStore } from '../store.ts';
import { Markdown } from '../ui/Markdown.tsx';

/** What the scenario says of its own run, as far as that is true of the run on screen. */
export default function Claims() {
  const { holding = [], someDiffer, showsSymptom } = useView('claims') ?? {};
  const entry = useStore((state) => state.entry);
  const kubernetes = useStore(({ status }) => status?.kubernetes);
  return (
    <>
      {holding.length > 0 && <Markdown text={holding.join(' ')} />}
      {someDiffer && (
        <p className="text-warn">This run differs from the script{holding.length > 0 && ' in other ways'}.</p>
      )}
      {entry && showsSymptom !== undefined && <Evidence id={entry} run={{ kubernetes, showsSymptom }} />}
    </>
  );
}
