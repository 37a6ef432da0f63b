import type { Manager } from '../../client/informer.ts';

export function startDisruptionController(_manager: Manager): void {}
