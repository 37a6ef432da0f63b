import type { Manager } from '../../client/informer.ts';

export function startStatefulSetController(_manager: Manager): void {}
