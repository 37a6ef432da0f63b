import { EventRecorder } from '../../client/events.ts';
import type { Manager } from '../../client/api.ts';
import { startConditionTaints } from './condition-taints.ts';
import { NodeMonitor } from './monitor.ts';

export function startNodeLifecycleController(manager: Manager): void {
  const client = manager.api.client('node-controller');
  startConditionTaints(manager, client);
  new NodeMonitor(manager, client, new EventRecorder(client)).start();
}
