import type { Component } from '../client/api.ts';
import { startCronJobController } from './cronjob/index.ts';
import { startDaemonSetController } from './daemon/index.ts';
import { startDeploymentController } from './deployment/index.ts';
import { startDisruptionController } from './disruption/index.ts';
import { startEndpointControllers } from './endpointslice/index.ts';
import { startGarbageCollector } from './garbagecollector/index.ts';
import { startJobController } from './job/index.ts';
import { startNamespaceController } from './namespace/index.ts';
import { startNodeLifecycleController } from './nodelifecycle/index.ts';
import { startPodAutoscaler } from './podautoscaler/index.ts';
import { startPodGarbageCollector } from './podgc/index.ts';
import { startReplicaSetControllers } from './replicaset/index.ts';
import { startResourceQuotaController } from './resourcequota/index.ts';
import { startServiceAccountController } from './serviceaccount/index.ts';
import { startStatefulSetController } from './statefulset/index.ts';
import { startTaintEvictionController } from './tainteviction/index.ts';
import { startTtlAfterFinishedController } from './ttlafterfinished/index.ts';
import { startVolumeControllers } from './volume/index.ts';

const CONTROLLERS = [
  startReplicaSetControllers,
  startDeploymentController,
  startStatefulSetController,
  startDaemonSetController,
  startJobController,
  startCronJobController,
  startTtlAfterFinishedController,
  startPodAutoscaler,
  startDisruptionController,
  startResourceQuotaController,
  startEndpointControllers,
  startNodeLifecycleController,
  startTaintEvictionController,
  startPodGarbageCollector,
  startGarbageCollector,
  startNamespaceController,
  startServiceAccountController,
  startVolumeControllers,
];

/** kube-controller-manager: every controller, over one set of informers. */
export function startControllers(component: Component): void {
  const manager = { informers: component.api.informers('kube-controller-manager'), ...component };
  for (const start of CONTROLLERS) start(manager);
}
