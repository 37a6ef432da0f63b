import type { Manager } from '../../client/informer.ts';

export function startVolumeControllers(_manager: Manager): void {}
