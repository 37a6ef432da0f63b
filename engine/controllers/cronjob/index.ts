import type { Manager } from '../../client/informer.ts';

export function startCronJobController(_manager: Manager): void {}
