import type { Manager } from '../../client/informer.ts';

export function startNodeLifecycleController(_manager: Manager): void {}
