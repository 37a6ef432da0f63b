import type { Manager } from '../../client/informer.ts';

export function startPodGarbageCollector(_manager: Manager): void {}
