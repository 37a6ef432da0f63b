import type { Release } from '../releases.ts';

export interface Resource {
  kind: string;
  /** As in a URL: `deployments`. */
  plural: string;
  shortNames: readonly string[];
  namespaced: boolean;
  /** The API group of the preferred version. Empty for the core group. */
  group: string;
  /** The served `apiVersion`s, the preferred one first. */
  versions: readonly [string, ...string[]];
  /** Whether `kubectl get all` lists it. */
  inAll: boolean;
}

const TABLE: [kind: string, plural: string, apiVersion: string, shortNames: string, traits?: string][] = [
  ['Pod', 'pods', 'v1', 'po', 'all'],
  ['ReplicationController', 'replicationcontrollers', 'v1', 'rc', 'all'],
  ['Service', 'services', 'v1', 'svc', 'all'],
  ['DaemonSet', 'daemonsets', 'apps/v1', 'ds', 'all'],
  ['Deployment', 'deployments', 'apps/v1', 'deploy', 'all'],
  ['ReplicaSet', 'replicasets', 'apps/v1', 'rs', 'all'],
  ['StatefulSet', 'statefulsets', 'apps/v1', 'sts', 'all'],
  ['HorizontalPodAutoscaler', 'horizontalpodautoscalers', 'autoscaling/v2', 'hpa', 'all'],
  ['CronJob', 'cronjobs', 'batch/v1', 'cj', 'all'],
  ['Job', 'jobs', 'batch/v1', '', 'all'],
  ['ControllerRevision', 'controllerrevisions', 'apps/v1', ''],
  ['ConfigMap', 'configmaps', 'v1', 'cm'],
  ['Endpoints', 'endpoints', 'v1', 'ep'],
  ['EndpointSlice', 'endpointslices', 'discovery.k8s.io/v1', ''],
  ['Event', 'events', 'v1', 'ev'],
  ['LimitRange', 'limitranges', 'v1', 'limits'],
  ['Namespace', 'namespaces', 'v1', 'ns', 'cluster'],
  ['Node', 'nodes', 'v1', 'no', 'cluster'],
  ['PersistentVolume', 'persistentvolumes', 'v1', 'pv', 'cluster'],
  ['PersistentVolumeClaim', 'persistentvolumeclaims', 'v1', 'pvc'],
  ['PodDisruptionBudget', 'poddisruptionbudgets', 'policy/v1', 'pdb'],
  ['PriorityClass', 'priorityclasses', 'scheduling.k8s.io/v1', 'pc', 'cluster'],
  ['ResourceQuota', 'resourcequotas', 'v1', 'quota'],
  ['Secret', 'secrets', 'v1', ''],
  ['ServiceAccount', 'serviceaccounts', 'v1', 'sa'],
  ['StorageClass', 'storageclasses', 'storage.k8s.io/v1', 'sc', 'cluster'],
];

/** The kinds that a release serves. */
export class Discovery {
  private readonly resources = new Map<string, Resource>();

  constructor(readonly release: Release) {
    for (const [kind, plural, apiVersion, shortNames, traits] of TABLE) {
      const group = apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
      this.resources.set(kind, {
        kind,
        plural,
        group,
        versions: [apiVersion],
        shortNames: shortNames ? [shortNames] : [],
        namespaced: traits !== 'cluster',
        inAll: traits === 'all',
      });
    }
  }

  all(): Resource[] {
    return [...this.resources.values()];
  }

  byKind(kind: string): Resource | undefined {
    return this.resources.get(kind);
  }

  /** By a name as people type it: `deploy`, `Deployment`, `deployments.apps`, `deployments.v1.apps`. */
  find(typed: string): Resource | undefined {
    const [name = '', ...rest] = typed.toLowerCase().split('.');
    const group = rest.join('.').replace(/^v\d\w*\.?/, '');
    return this.all().find(
      (resource) =>
        [resource.plural, resource.kind.toLowerCase(), ...resource.shortNames].includes(name) &&
        resource.group.startsWith(group),
    );
  }

  /** As error messages name a kind: `deployments.apps`. */
  qualified(kind: string): string {
    const resource = this.byKind(kind);
    return resource ? [resource.plural, resource.group].filter(Boolean).join('.') : kind;
  }
}
