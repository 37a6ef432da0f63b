import type { Manager } from '../../client/informer.ts';

export function startNamespaceController(_manager: Manager): void {}
