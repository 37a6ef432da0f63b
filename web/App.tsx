import { createElement } from 'react';
import { About } from './layout/About.tsx';
import { Drawer } from './layout/Drawer.tsx';
import { DropZone } from './layout/DropZone.tsx';
import { Header } from './layout/Header.tsx';
import { Now } from './layout/Now.tsx';
import { NothingOpen, ProblemBanner } from './layout/Problem.tsx';
import { Toasts } from './layout/Toasts.tsx';
import { Transport } from './layout/Transport.tsx';
import { Nodes } from './nodes/Nodes.tsx';
import { isEmbedded, useStore } from './store.ts';
import { Boundary } from './ui/Boundary.tsx';
import { ignoreSecondClick } from './ui/double-click.ts';
import { lazy } from './ui/lazy.tsx';

const Challenge = lazy(() => import('./challenge/Challenge.tsx'));
const Charts = lazy(() => import('./charts/Charts.tsx'));
const WorkloadPanel = lazy(() => import('./workload/WorkloadPanel.tsx'));
const Inspector = lazy(() => import('./inspector/Inspector.tsx'));
const DIALOGS = {
  gallery: lazy(() => import('./gallery/GalleryDialog.tsx')),
  share: lazy(() => import('./share/ShareDialog.tsx')),
  handIn: lazy(() => import('./challenge/HandInDialog.tsx')),
  release: lazy(() => import('./layout/ReleaseDialog.tsx')),
  keys: lazy(() => import('./layout/KeysDialog.tsx')),
  scenario: lazy(() => import('./steps/ScenarioDialog.tsx')),
  files: lazy(() => import('./terminal/FilesDialog.tsx')),
  check: lazy(() => import('./check/CheckDialog.tsx')),
  sweep: lazy(() => import('./sweep/SweepDialog.tsx')),
  compare: lazy(() => import('./compare/CompareDialog.tsx')),
};

export function App() {
  const dialog = useStore((state) => state.dialog);
  const openings = useStore((state) => state.status?.openings);
  return (
    <div className="flex h-dvh flex-col" onClickCapture={ignoreSecondClick}>
      <Boundary name="The header">
        <Header />
      </Boundary>
      <ProblemBanner />
      {/* Each scenario starts with panels that remember nothing of the last. */}
      {openings ? <Workspace key={openings} /> : <NothingOpen />}
      <footer className="relative border-t bg-panel">
        <Toasts />
        {Boolean(openings) && <Drawer key={openings} />}
        <Transport />
      </footer>
      {!isEmbedded && <DropZone />}
      <Boundary key={dialog} name="This dialog">
        {dialog && createElement(DIALOGS[dialog])}
      </Boundary>
    </div>
  );
}

/** The inspector has a column of its own on a wide screen, the workload's on a laptop, and a sheet on a phone. */
function Workspace() {
  const isInspecting = useStore((state) => state.inspected !== undefined);
  const isChallenge = useStore(({ status }) => status?.isChallenge ?? false);
  const column = 'flex shrink-0 flex-col gap-2 lg:w-84 xl:w-88 2xl:w-100';
  return (
    // With that scroll padding a note brings it to its very top, where panels that load later do not scroll it away.
    <main className="flex min-h-0 flex-1 scroll-pt-2 gap-2 overflow-auto p-2 max-lg:flex-col">
      {!isEmbedded && (
        <div className={`${column} max-lg:order-1 lg:overflow-auto ${isInspecting ? 'lg:max-2xl:hidden' : ''}`}>
          {!isChallenge && <About />}
          <div
            className={`grid min-h-96 flex-1 grid-cols-1 lg:grid-rows-1 ${isChallenge ? 'lg:min-h-0' : 'lg:min-h-104'}`}
          >
            <Boundary name="The workload">
              <WorkloadPanel />
            </Boundary>
          </div>
        </div>
      )}
      <div className="flex min-w-0 flex-col gap-2 lg:flex-1 lg:overflow-auto">
        {isChallenge && (
          <Boundary name="The challenge">
            <Challenge />
          </Boundary>
        )}
        <Boundary name="The narration">
          <Now />
        </Boundary>
        <Boundary name="The nodes">
          <Nodes />
        </Boundary>
        <div className="grid flex-1 grid-cols-1 lg:min-h-96 lg:grid-rows-1">
          <Boundary name="The charts">
            <Charts />
          </Boundary>
        </div>
      </div>
      {isInspecting && (
        <div
          className={`${column} max-lg:fixed max-lg:inset-x-1 max-lg:top-1/5 max-lg:bottom-1 max-lg:z-20 lg:max-2xl:-order-1`}
        >
          <Boundary name="The inspector">
            <Inspector />
          </Boundary>
        </div>
      )}
    </main>
  );
}
