import { Copy, Download } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Scenario } from '../../engine/dashboard/index.ts';
import type { Standing } from '../../engine/dashboard/judging.ts';
import { download, fileName } from '../actions.ts';
import { useOwnWorker } from '../compare/useOwnWorker.ts';
import { ask, engine } from '../engine.ts';
import { counted } from '../format.ts';
import { BASE } from '../share/base.ts';
import { CopyButton } from '../share/CopyButton.tsx';
import { local } from '../storage.ts';
import { useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useOwnProgress } from './state.ts';

const NAME = 'kubesim.student';

export default function HandInDialog() {
  const [name, setName] = useState(() => local.get(NAME) ?? '');
  const { scenario, standing, failure } = useFinalStanding();
  const progress = useOwnProgress();
  // A link that was handed in may be worked on in another browser.
  const hintsUsed = Math.max(progress.hintsUsed, scenario?.attempt?.hintsUsed ?? 0);
  const askedWhy = progress.askedWhy || Boolean(scenario?.attempt?.askedWhy || standing?.askedWhy);
  const [made, setMade] = useState<{ name: string; url: string; file: string }>();
  const [isRefused, setRefused] = useState(false);
  useEffect(() => {
    if (!scenario) return undefined;
    // The answer for an earlier name may come last.
    let isWanted = true;
    const attempt = { ...(name.trim() && { student: name.trim() }), hintsUsed, askedWhy };
    void engine.handIn(scenario, attempt, BASE).then((forms) => isWanted && setMade({ name, ...forms }));
    return () => void (isWanted = false);
  }, [scenario, name, hintsUsed, askedWhy]);
  const { url = '', file = '' } = made?.name === name ? made : {};
  return (
    <Dialog title="Hand in">
      <output className={`font-semibold ${standing?.holds && standing.altered.length === 0 ? 'text-good' : ''}`}>
        {standing ? inWords(standing) : failure ? `The goal could not be checked: ${failure}` : 'Checking the goal…'}
      </output>
      <label className="flex items-center gap-2">
        Your name
        <input
          data-focus
          autoComplete="name"
          maxLength={100}
          className="field h-9 min-w-0 flex-1"
          value={name}
          onChange={({ target }) => {
            setName(target.value);
            local.set(NAME, target.value);
          }}
        />
      </label>
      <div className="flex flex-wrap gap-2">
        <input
          readOnly
          aria-label="Link"
          className="field h-9 min-w-0 flex-1 basis-40 font-mono text-xs"
          value={url}
          onFocus={({ target }) => target.select()}
        />
        <CopyButton look="primary" className="h-9 px-3" icon={<Copy />} text={url} onRefusal={() => setRefused(true)}>
          Copy link
        </CopyButton>
        <Button className="h-9" disabled={!file} onClick={() => download(fileName('yaml'), 'application/yaml', file)}>
          <Download /> As a file
        </Button>
      </div>
      {isRefused && <p role="alert">The browser did not allow copying. Copy the link from its field.</p>}
      <p className="text-muted">
        Send the link to your teacher: no server stores it. It holds every command that you ran, with any Secrets, and
        says that you used {counted(hintsUsed, 'hint')} and {askedWhy ? 'asked' : 'did not ask'} why.
      </p>
    </Dialog>
  );
}

/** Pauses the run, and judges exactly what the link will hold. */
function useFinalStanding() {
  const { reach, death } = useOwnWorker();
  const original = useStore(({ work }) => work?.original);
  const [state, setState] = useState<{ scenario?: Scenario; standing?: Standing; failure?: string }>({});
  useEffect(() => {
    const judge = reach();
    async function settle(): Promise<void> {
      await engine.settle();
      const scenario = await ask('scenario');
      setState({ scenario });
      setState({ scenario, standing: await judge.standing(scenario, original ?? scenario) });
    }
    settle().catch((error: unknown) => setState((before) => ({ ...before, failure: String(error) })));
  }, [reach, original]);
  return { ...state, failure: state.failure ?? death };
}

function inWords({ goals, holds, altered }: Standing): string {
  if (altered.length > 0) return `It will not pass: the challenge itself has been changed (${altered.join(', ')}).`;
  if (holds) return 'Solved: every part of the goal is met.';
  return `Not solved yet: ${goals.filter(({ met }) => met).length} of ${counted(goals.length, 'part')} of the goal met.`;
}
