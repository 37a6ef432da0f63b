import type { Manager } from '../../client/informer.ts';

export function startDeploymentController(_manager: Manager): void {}
