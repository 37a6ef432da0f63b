import { useEffect, useState } from 'react';
import { toast } from '../actions.ts';
import { useDraft } from '../editor/drafts.ts';
import { Editor, type Fault } from '../editor/Editor.tsx';
import { Faults } from '../editor/Faults.tsx';
import { useSettled } from '../editor/settled.ts';
import { ask, engine } from '../engine.ts';
import { useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';

const NO_FAULTS: Fault[] = [];

export default function ScenarioDialog() {
  const [saved, setSaved] = useState('');
  const [draft, setDraft] = useDraft('scenario');
  const [focus, setFocus] = useState<{ line?: number }>();
  useEffect(() => void ask('scenarioAsText').then(setSaved), []);
  const check = () => ask('scenarioChanges', draft ?? saved);
  const [checked] = useSettled(draft, check);
  const faults = checked?.faults ?? NO_FAULTS;

  async function apply(): Promise<void> {
    const { changes, faults: found } = await check();
    if (!changes) return setFocus({ line: found[0]?.line });
    const { error } = await engine.edit(changes);
    if (error !== undefined) return toast({ tone: 'error', text: error });
    setDraft(undefined);
    useStore.setState({ dialog: undefined });
    toast({
      tone: 'info',
      text: 'The run now follows the new text.',
      actions: [{ label: 'Undo', perform: () => void engine.undo() }],
    });
  }

  return (
    <Dialog title="Scenario text" className="h-dvh w-4xl">
      <p className="text-muted">
        This text is the whole run: the cluster, its files and every step. Applying it replays the run up to the time
        cursor.
      </p>
      <Editor
        label="Scenario"
        className="min-h-32 flex-1 rounded-sm border"
        text={draft ?? saved}
        faults={faults}
        focus={focus}
        onChange={(text) => setDraft(text === saved ? undefined : text)}
        onSubmit={() => void apply()}
      />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <output className="min-w-48 flex-1 text-xs">
          <Faults faults={faults} onGo={(line) => setFocus({ line })} />
          {draft !== undefined && faults.length === 0 && (
            <p className="text-warn">Not applied. Your text is kept if you close this.</p>
          )}
        </output>
        {draft !== undefined && <Button onClick={() => setDraft(undefined)}>Discard</Button>}
        <Button look="primary" title="Ctrl+Enter" disabled={draft === undefined} onClick={() => void apply()}>
          Apply
        </Button>
      </div>
    </Dialog>
  );
}
