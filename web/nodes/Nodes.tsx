import { ChevronDown, Ellipsis, Plus, Power } from 'lucide-react';
import { memo, useState } from 'react';
import type { ViewResult } from '../../engine/dashboard/index.ts';
import { inspect } from '../actions.ts';
import { useView } from '../engine.ts';
import { counted } from '../format.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { CommandButton } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.tsx';
import { CommandItem, Menu } from '../ui/Menu.tsx';
import { Panel } from '../ui/Panel.tsx';
import { useInTurns } from './in-turns.ts';
import { PodChips } from './PodChip.tsx';
import { useSteadyHeight } from './steady.ts';

const AddNodes = lazy(() => import('./AddNodes.tsx'));
const ControlPlane = lazy(() => import('./ControlPlane.tsx'));
const Drain = lazy(() => import('./Drain.tsx'));
const LargeCluster = lazy(() => import('./LargeCluster.tsx'));
const Running = lazy(() => import('./Running.tsx'));

/** With more pods than this on a card, they are shown without their names. */
const MOST_NAMED = 8;

type Card = NonNullable<ViewResult<'nodeCards'>['cards']>[number];

export function Nodes() {
  const view = useView('nodeCards');
  const running = useView('runningSteps');
  const [hasAdded, setHasAdded] = useState(false);
  if (!view) return null;
  const { cards, unscheduled, controlPlaneFaults, nodeCount, podCount, add } = view;
  const tools = (
    <>
      <Boundary name="What is running">{running && running.total > 0 && <Running {...running} />}</Boundary>
      <p className="text-xs text-muted max-sm:hidden">
        {counted(nodeCount, 'node')}, {counted(podCount, 'pod')}
      </p>
      <Menu
        face={
          <>
            Control plane{controlPlaneFaults > 0 && `: ${counted(controlPlaneFaults, 'fault')}`} <ChevronDown />
          </>
        }
        className={`-mx-1 text-xs ${controlPlaneFaults > 0 ? 'text-bad!' : ''}`}
      >
        <Boundary name="The menu">
          <ControlPlane />
        </Boundary>
      </Menu>
      <CommandButton look="quiet" className="-mx-1 text-xs" run={add} onClickCapture={() => setHasAdded(true)}>
        <Plus /> Add node
      </CommandButton>
      {(hasAdded || !cards) && (
        <Menu face="Add many…" className="-mx-1 text-xs">
          <Boundary name="The form">
            <AddNodes />
          </Boundary>
        </Menu>
      )}
    </>
  );
  return (
    <Panel title="Nodes" tools={tools} className="shrink-0">
      {cards ? (
        <Cards cards={cards} unscheduled={unscheduled} />
      ) : (
        <Boundary name="The cluster">
          <LargeCluster />
        </Boundary>
      )}
    </Panel>
  );
}

function Cards({ cards, unscheduled }: { cards: Card[]; unscheduled: Card['pods'] }) {
  const steady = useSteadyHeight();
  const drawn = useInTurns(cards);
  return (
    <div
      ref={steady}
      className="grid grid-cols-[repeat(auto-fit,minmax(12.5rem,1fr))] gap-2 overflow-auto px-2 pb-2 lg:max-h-[30dvh]"
    >
      {drawn.map((card) => (
        <NodeCard key={card.name} {...card} />
      ))}
      {unscheduled.length > 0 && (
        <section
          aria-label="Not on a node yet"
          className="appears-late col-span-full flex gap-3 rounded-lg border border-dashed px-2 py-1"
        >
          <h3 className="leading-6 whitespace-nowrap text-muted">Not on a node yet</h3>
          <PodChips pods={unscheduled} isCrowded={unscheduled.length > MOST_NAMED} />
        </section>
      )}
    </div>
  );
}

const NodeCard = memo(function NodeCard({ name, status, isReady, faults, isPowered, actions, drain, pods }: Card) {
  const [power] = isPowered === undefined ? [] : actions;
  return (
    <section
      aria-label={name}
      className={`isolate min-w-0 rounded-lg border px-2 pt-0.5 pb-2 ${faults.length > 0 ? 'border-dashed border-bad bg-panel' : 'border-transparent bg-canvas'}`}
    >
      <div className="flex items-center">
        <h3 className="flex min-w-0">
          <button
            type="button"
            className="h-7 cursor-pointer truncate font-semibold hover:underline"
            onClick={() => inspect({ kind: 'Node', key: name })}
          >
            {name}
          </button>
        </h3>
        <p className={`mr-auto ml-2 text-xs ${isReady ? 'text-muted' : 'font-semibold text-bad'}`}>{status}</p>
        {power && (
          <CommandButton
            look="quiet"
            className={`px-0! ${isPowered ? '' : 'text-bad!'}`}
            aria-label={`${power.label} ${name}`}
            run={power.run}
          >
            <Power />
          </CommandButton>
        )}
        <Menu
          aria-label={`More for ${name}`}
          title="Kubelet, network, cordon, drain…"
          className="-mr-1 px-0!"
          face={<Ellipsis />}
          disabled={actions.length === 0}
        >
          {actions.map((action) => (
            <CommandItem key={action.run} {...action} />
          ))}
        </Menu>
      </div>
      {faults.length > 0 && <p className="mb-1 text-xs font-semibold text-bad">Really: {faults.join(', ')}</p>}
      <Boundary name="The drain">{drain && <Drain node={name} {...drain} />}</Boundary>
      <PodChips pods={pods} isCrowded={pods.length > MOST_NAMED} />
    </section>
  );
});
