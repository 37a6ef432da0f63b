import { attempt } from '../api/errors.ts';
import { isDeleting, setCondition } from '../api/meta.ts';
import { timestamp } from '../api/time.ts';
import type { Labels, Pod } from '../api/types/index.ts';
import { Client } from '../client/client.ts';
import { Informer } from '../client/informer.ts';
import type { Connection } from '../client/connection.ts';
import type { ImageEntry } from './images.ts';

export type { ImageEntry };

export interface MachineSpec {
  name: string;
  labels?: Labels;
  /** Quantities. By default 8 and 32Gi. */
  cpu?: string;
  memory?: string;
  /** By default 110. */
  pods?: number;
}

/** One machine, with its kubelet and its processes. Each action is harmless when it has been done already. */
export interface Machine {
  setPower(on: boolean): void;
  setKubelet(running: boolean): void;
  setNetwork(connected: boolean): void;
  setPressure(kind: 'disk' | 'memory', on: boolean): void;
  /** Acts on the pod's running processes, or on one container's. Gives false if none runs here. */
  disturb(podUid: string, fault: 'hang' | 'recover' | 'crash' | 'oom', container?: string): boolean;
}

/** The machines, and the registry that they pull from. */
export class Fleet {
  readonly machines = new Map<string, Machine>();

  /** `images` is keyed by `name:tag` or `name`, and is read at each pull and start: steps change it. */
  constructor(
    readonly connection: Connection,
    readonly images: ReadonlyMap<string, ImageEntry>,
  ) {}

  /** Powers on a new machine, whose kubelet registers its Node. */
  add({ name, labels, cpu = '8', memory = '32Gi', pods = 110 }: MachineSpec): void {
    let scope = this.connection.scope.child();
    const { server } = this.connection;
    const capacity = { cpu, memory, pods: String(pods) };
    const ready = (type: string) => ({ type, status: 'True' as const, lastTransitionTime: timestamp(scope.now) });
    const node = {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name, labels: { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux', ...labels } },
      spec: {},
      status: { capacity, allocatable: capacity, conditions: [ready('Ready')] },
    };
    server.create(node, { actor: 'kubelet', reason: 'The kubelet registers its node.' });
    const start = (): void => {
      const connection = { ...this.connection, scope };
      const client = new Client(connection, 'kubelet');
      server.heartbeats.start(name, 10_000);
      server.patch(
        'Node',
        name,
        (current) => ({ ...current, status: { ...current.status, conditions: [ready('Ready')] } }),
        { actor: 'kubelet', reason: 'Ready', subresource: 'status' },
      );
      const run = (pod: Pod): Pod => ({
        ...pod,
        status: {
          ...pod.status,
          phase: 'Running',
          podIP: '10.244.0.2',
          startTime: timestamp(scope.now),
          conditions: ['Initialized', 'Ready', 'ContainersReady'].reduce(
            (list, type) => setCondition(list, ready(type)),
            pod.status.conditions ?? [],
          ),
          containerStatuses: pod.spec.containers.map((c) => ({
            name: c.name,
            image: c.image,
            imageID: '',
            ready: true,
            restartCount: 0,
            state: { running: { startedAt: timestamp(scope.now) } },
            lastState: {},
          })),
        },
      });
      new Informer(connection, 'Pod', name, name).on(({ key, old, object }) => {
        if (object && isDeleting(object))
          scope.after(800, () =>
            scope.spawn(
              attempt(client.delete('Pod', key, 'Stopped.', { gracePeriodSeconds: 0, uid: object.metadata.uid })),
            ),
          );
        else if (object && !old)
          scope.after(1200, () =>
            scope.spawn(attempt(client.patch('Pod', key, run, 'Started.', { subresource: 'status' }))),
          );
      });
    };
    const set = (on: boolean): void => {
      if (on === scope.alive) return;
      scope.close();
      server.heartbeats.stop(name);
      if (!on) return;
      scope = this.connection.scope.child();
      start();
    };
    start();
    this.machines.set(name, {
      setPower: set,
      setKubelet: set,
      setNetwork: set,
      setPressure() {},
      disturb: () => false,
    });
  }
}
