import { type MouseEvent, useState } from 'react';
import { useView } from '../engine.ts';
import { CommandButton } from '../ui/Button.tsx';
import { CommandItem } from '../ui/Menu.tsx';

const DELAYS = ['1s', '5s', '30s', '2m', '10m'];
const KINDS = ['pods', 'nodes', 'replicasets', 'deployments', 'jobs', 'services'];

/** The menu that undoes the control plane's faults, and causes them. */
export default function ControlPlane() {
  const view = useView('controlPlane');
  const [component, setComponent] = useState('scheduler');
  const [delay, setDelay] = useState('30s');
  const [kind, setKind] = useState('');
  if (!view) return null;
  const { undo, stopped, components } = view;
  const isStopped = stopped.includes(component);
  const hasWatches = component !== 'apiserver';
  return (
    <div className="w-88 max-w-full">
      {undo.map((action) => (
        <CommandItem key={action.run} {...action} />
      ))}
      {!undo.some(({ run }) => run === 'control-plane start') && (
        <CommandItem label="Stop the controllers and the scheduler" run="control-plane stop" />
      )}
      <div className="mt-1 space-y-2 border-t p-2.5">
        <label className="block font-medium">
          One component
          <select
            className="field mt-1 w-full font-normal"
            value={component}
            onChange={({ target }) => setComponent(target.value)}
          >
            {components.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <div className="flex gap-2">
          <CommandButton run={`control-plane ${isStopped ? 'start' : 'stop'} ${component}`} onClickCapture={close}>
            {isStopped ? 'Start' : 'Stop'}
          </CommandButton>
          <CommandButton run={`control-plane restart ${component}`} onClickCapture={close}>
            Restart
          </CommandButton>
        </div>
        {hasWatches && (
          <div className="flex items-center gap-2">
            <CommandButton run={`control-plane delay ${component} ${delay} ${kind}`.trim()} onClickCapture={close}>
              Delay watches
            </CommandButton>
            of
            <select
              aria-label="Kind"
              className="field w-0 flex-1"
              value={kind}
              onChange={({ target }) => setKind(target.value)}
            >
              <option value="">all kinds</option>
              {KINDS.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            by
            <select
              aria-label="Delay"
              className="field"
              value={delay}
              onChange={({ target }) => setDelay(target.value)}
            >
              {DELAYS.map((text) => (
                <option key={text}>{text}</option>
              ))}
            </select>
          </div>
        )}
      </div>
    </div>
  );
}

/** Closing removes the buttons, so it waits until the click has been handled. */
function close({ currentTarget }: MouseEvent): void {
  const popover = currentTarget.closest<HTMLElement>('[popover]');
  setTimeout(() => popover?.hidePopover());
}
