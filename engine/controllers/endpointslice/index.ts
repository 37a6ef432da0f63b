import type { Manager } from '../../client/informer.ts';

export function startEndpointControllers(_manager: Manager): void {}
