import type { Manager } from '../../client/informer.ts';

export function startTaintEvictionController(_manager: Manager): void {}
