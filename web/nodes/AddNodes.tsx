import { useState } from 'react';
import { perform } from '../actions.ts';
import { ask, useView } from '../engine.ts';
import { Button } from '../ui/Button.tsx';

/** The form in a menu that adds many nodes as one step. */
export default function AddNodes() {
  const [count, setCount] = useState('10');
  const { run, most } = useView('nodeAddition', Number(count)) ?? {};
  return (
    <form
      className="w-72 max-w-full space-y-2 p-2"
      onSubmit={(event) => {
        event.preventDefault();
        event.currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
        void ask('nodeAddition', Number(count)).then((addition) => perform(addition.run));
      }}
    >
      <div className="flex items-center gap-2">
        <label className="flex flex-1 items-center gap-2">
          How many
          <input
            type="number"
            required
            min={1}
            max={most}
            value={count}
            className="field w-0 flex-1"
            onChange={({ target }) => setCount(target.value)}
          />
        </label>
        <Button type="submit" look="primary">
          Add nodes
        </Button>
      </div>
      <code className="block text-xs text-muted">$ {run}</code>
    </form>
  );
}
