import type { Manager } from '../../client/informer.ts';

export function startReplicaSetControllers(_manager: Manager): void {}
