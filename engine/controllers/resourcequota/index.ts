import type { Manager } from '../../client/informer.ts';

export function startResourceQuotaController(_manager: Manager): void {}
