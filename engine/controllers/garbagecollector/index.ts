import type { Manager } from '../../client/informer.ts';

export function startGarbageCollector(_manager: Manager): void {}
