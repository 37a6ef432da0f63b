import type { Manager } from '../../client/informer.ts';

export function startJobController(_manager: Manager): void {}
