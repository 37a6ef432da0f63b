import type { Manager } from '../../client/informer.ts';

export function startDaemonSetController(_manager: Manager): void {}
