import type { Manager } from '../../client/informer.ts';

export function startPodAutoscaler(_manager: Manager): void {}
