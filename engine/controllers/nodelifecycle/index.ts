import type { Manager } from '../../client/informer.ts';
import { startConditionTaints } from './condition-taints.ts';

export function startNodeLifecycleController(manager: Manager): void {
  startConditionTaints(manager);
}
