import type { Manager } from '../../client/informer.ts';

export function startTtlAfterFinishedController(_manager: Manager): void {}
