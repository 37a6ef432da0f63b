import type { Manager } from '../../client/informer.ts';

export function startServiceAccountController(_manager: Manager): void {}
