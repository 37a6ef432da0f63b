import type { Stage } from '../../engine/dashboard/index.ts';

/** Each stage has a mark as well as a colour, so that colour is never the only sign. */
export const STAGES: Record<Stage, { label: string; mark: string; colour: string }> = {
  pending: { label: 'Pending', mark: '…', colour: 'var(--color-stage-pending)' },
  creating: { label: 'Creating', mark: '+', colour: 'var(--color-stage-creating)' },
  running: { label: 'Running', mark: '○', colour: 'var(--color-stage-running)' },
  ready: { label: 'Ready', mark: '●', colour: 'var(--color-stage-ready)' },
  available: { label: 'Available', mark: '✓', colour: 'var(--color-stage-available)' },
  failing: { label: 'Failing', mark: '!', colour: 'var(--color-stage-failing)' },
  terminating: { label: 'Terminating', mark: '↓', colour: 'var(--color-stage-terminating)' },
  succeeded: { label: 'Succeeded', mark: '■', colour: 'var(--color-stage-succeeded)' },
  failed: { label: 'Failed', mark: '×', colour: 'var(--color-stage-failed)' },
};
