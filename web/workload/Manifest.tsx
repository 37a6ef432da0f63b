import { ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Target, ViewResult } from '../../engine/dashboard/index.ts';
import { act, toast } from '../actions.ts';
import { useDraft } from '../editor/drafts.ts';
import { Editor, type Fault } from '../editor/Editor.tsx';
import { Faults } from '../editor/Faults.tsx';
import { useSettled } from '../editor/settled.ts';
import { ask, engine, useView } from '../engine.ts';
import { open } from '../opening.ts';
import { changeSteps } from '../steps/change.ts';
import { useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';
import { chooseWorkload, idOf, titleOf, useOpened } from './choice.ts';

const NO_FAULTS: Fault[] = [];
const INVITATION = 'Paste manifests, kubectl commands,\na scenario or a link.';

const goTo = (line?: number): void => useOpened.setState({ focus: { line } });

/** The editor on an object, or on new text. It follows the object until the person types. */
export function Manifest({ target }: { target?: Target }) {
  const { kind = '', key = '' } = target ?? {};
  const { focus, isLarge = false, isJson } = useOpened();
  const live = useView('editableText', { kind, key, isJson });
  const [draft, setDraft] = useDraft(idOf(target ?? 'new'));
  const text = draft ?? live ?? '';

  const release = useStore(({ status }) => status?.kubernetes);
  const check = () => ask('draftPlan', { text, target });
  const [plan, setPlan] = useSettled(draft?.trim() ? `${release} ${draft}` : undefined, check);
  const faults = plan?.faults ?? NO_FAULTS;

  const [sent, setSent] = useState<{ text: string; at: number; plan: ViewResult<'draftPlan'> }>();
  const outcome = useView('sentOutcome', sent?.at ?? -1);
  const result = outcome?.at === sent?.at ? outcome : undefined;
  const finish = useEffectEvent(() => {
    if (!sent) return;
    if (draft === sent.text) setDraft(undefined);
    const { workload, notes } = sent.plan;
    if (notes.length > 0) toast({ tone: 'info', text: notes.join(' ') });
    if (workload && idOf(workload) !== idOf(target ?? 'new') && draft === sent.text) chooseWorkload(workload);
  });
  useEffect(() => {
    if (result?.hasSucceeded) finish();
  }, [result?.hasSucceeded]);

  async function apply(): Promise<void> {
    if (!text.trim()) return;
    const next = await check();
    const { commands } = next;
    const [run] = commands;
    if (next.opens) return (await open(text, '')) ? setDraft(undefined) : undefined;
    if (run === undefined) {
      setDraft(text);
      setPlan(next);
      return goTo(next.faults[0]?.line);
    }
    const index = await act({ run }, next.files);
    const at = index === undefined ? undefined : await ask('stepTime', index);
    if (at === undefined) return;
    const error = commands.length > 1 && (await changeSteps({ type: 'follow', at, commands }));
    if (error) toast({ tone: 'error', text: error });
    setSent({ text, at, plan: next });
    await engine.play();
  }

  function change(typed: string | undefined): void {
    setDraft(typed === (live ?? '') ? undefined : typed);
    setSent(undefined);
    if (!target) useOpened.setState({ subject: 'new' });
  }

  return (
    <>
      <div className="flex items-center gap-1.5 border-y py-1 pr-1.5 pl-3">
        <h3 className="mr-auto min-w-0 text-xs/3.5 font-medium">
          <span className="block truncate">{target ? titleOf(target) : 'New'}</span>
          {draft !== undefined && <span className="font-normal text-warn">not applied</span>}
        </h3>
        {draft !== undefined && (
          <Button look="quiet" onClick={() => change(undefined)}>
            Discard
          </Button>
        )}
        <Button
          look={draft === undefined ? 'plain' : 'primary'}
          disabled={!text.trim()}
          title={`${plan?.commands.join('\n') || 'kubectl apply -f'} (Ctrl+Enter)`}
          aria-keyshortcuts="Control+Enter"
          onClick={() => void apply()}
        >
          {plan?.opens ? 'Open' : 'Apply'}
        </Button>
        {target && (
          <Button
            look="quiet"
            aria-label="Larger editor"
            title="Larger editor, without the quick controls"
            aria-pressed={isLarge}
            onClick={() => useOpened.setState({ isLarge: !isLarge })}
          >
            {isLarge ? <ChevronsDownUp /> : <ChevronsUpDown />}
          </Button>
        )}
      </div>
      <Editor
        label="Manifest"
        className="min-h-24 flex-1 max-lg:min-h-72"
        text={text}
        placeholder={target ? 'It does not exist at this moment.' : INVITATION}
        faults={faults}
        completes
        focus={focus}
        onChange={change}
        onSubmit={() => void apply()}
      />
      <output
        aria-label="About the manifest"
        className="block shrink-0 space-y-1 border-t bg-panel px-3 py-1.5 text-xs wrap-anywhere empty:hidden"
      >
        <Faults faults={result?.refusal ? [{ message: result.refusal }] : faults} onGo={goTo} />
        {plan?.release && (
          <Button onClick={() => void engine.edit({ kubernetes: plan.release })}>Switch to {plan.release}</Button>
        )}
        {plan?.notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {(result?.printed || Boolean(plan?.commands.length)) && (
          <pre className="whitespace-pre-wrap text-muted">
            {result?.printed || plan?.commands.map((command) => `$ ${command}`).join('\n')}
          </pre>
        )}
      </output>
    </>
  );
}
