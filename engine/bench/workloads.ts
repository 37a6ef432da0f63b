import type { Scenario } from '../scenario/format.ts';

export const LARGEST = Number(process.env.BENCH_PODS ?? 150_000);
const PODS_PER_DEPLOYMENT = 100;
export const PODS_PER_NODE = 30;

export function deployment(name: string, replicas: number, container: object = {}) {
  const app = {
    name: 'app',
    image: 'web:1',
    readinessProbe: { httpGet: { path: '/', port: 8080 }, periodSeconds: 1 },
    ...container,
  };
  return {
    apiVersion: 'apps/v1' as const,
    kind: 'Deployment' as const,
    metadata: { name },
    spec: {
      replicas,
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: { containers: [app] } },
    },
  };
}

/** A Service, a PodDisruptionBudget and a ResourceQuota for a Deployment. */
export function companions(name: string): object[] {
  const labels = { app: name };
  return [
    { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { selector: labels, ports: [{ port: 80 }] } },
    {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name },
      spec: { selector: { matchLabels: labels }, maxUnavailable: 1 },
    },
    { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name }, spec: { hard: { pods: '99999' } } },
  ];
}

/** A scenario that applies these objects at 0s. */
export function applying(objects: object[], settings: Partial<Scenario> = {}): Scenario {
  const steps = [{ at: '0s', run: 'kubectl apply -f all.json' }, ...(settings.steps ?? [])];
  return {
    format: 1,
    ...settings,
    steps,
    files: { 'all.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }) },
  };
}

/** Deployments of 100 pods that request CPU and memory and have a readiness probe, at 30 pods to a node. */
export function fleet(pods: number, settings: Partial<Scenario> = {}): Scenario {
  const resources = { requests: { cpu: '100m', memory: '128Mi' } };
  const deployments = Array.from({ length: pods / PODS_PER_DEPLOYMENT }, (_, i) =>
    deployment(`app-${i}`, PODS_PER_DEPLOYMENT, { resources }),
  );
  return applying(deployments, { nodes: Math.ceil(pods / PODS_PER_NODE), ...settings });
}

export const EVERY_MINUTE = {
  apiVersion: 'batch/v1',
  kind: 'CronJob',
  metadata: { name: 'report' },
  spec: {
    schedule: '* * * * *',
    jobTemplate: {
      spec: {
        template: {
          spec: { restartPolicy: 'Never', containers: [{ name: 'app', image: 'busybox:1', command: ['sleep', '5'] }] },
        },
      },
    },
  },
};
