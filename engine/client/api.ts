import type { Discovery } from '../apiserver/kinds.ts';
import type { Change as Write } from '../model/change.ts';
import { byNode, type Lister } from '../model/collection.ts';
import type { KubeletEndpoint } from '../model/kubelet-endpoint.ts';
import type { ObjectOf } from '../model/types/index.ts';
import type { Stream } from '../kernel/random.ts';
import type { Scope } from '../kernel/scope.ts';
import { Client, type Limits } from './client.ts';
import type { Connection, Context } from './connection.ts';
import { type Change, Informers, Reflector } from './informer.ts';

/** What a controller, the scheduler or a kubelet is started with. Its scope closes when it stops. */
export interface Component extends Context {
  readonly api: Api;
}

/** What a controller is started with: it also has the informers that the controller manager shares. */
export interface Manager extends Component, Connection {
  readonly informers: Informers;
}

/** A component's only way to the API server, so that a fault can come between the two. */
export class Api {
  /** Informers without lag. They cost no second copy of the objects, and they always show the component's own writes. */
  readonly instant = new Informers((kind) => this.reflect(kind));

  /** `node` is set for a kubelet, which watches only its own Node and the pods bound to it. */
  constructor(
    private readonly connection: Connection,
    private readonly node?: string,
  ) {}

  get discovery(): Pick<Discovery, 'all' | 'byKind' | 'qualified'> {
    return this.connection.server.discovery;
  }

  client(actor: string, limits?: Limits): Client {
    return new Client(this.connection, actor, limits);
  }

  /** Informers with caches of their own, which follow the server a few milliseconds behind. */
  informers(owner: string): Informers {
    return new Informers((kind) => this.reflect(kind, this.connection.random.stream('watch', `${owner}/${kind}`)));
  }

  /** Stands for a GET or a LIST whose few milliseconds do not matter. Unlike an informer, it is never stale. */
  read<Kind extends string>(kind: Kind): Lister<ObjectOf<Kind>> {
    return this.connection.server.store.of(kind);
  }

  /** Renews a node's Lease now and then every `period`, until the scope closes. */
  renewLease(scope: Scope, node: string, period: number): void {
    const { heartbeats } = this.connection.server;
    heartbeats.start(node, period);
    scope.onClose(() => heartbeats.stop(node));
  }

  /** Lets the API server reach a kubelet for logs, exec and metrics, until the scope closes. */
  serveKubelet(scope: Scope, node: string, endpoint: KubeletEndpoint): void {
    const { kubelets } = this.connection.server;
    kubelets.set(node, endpoint);
    scope.onClose(() => kubelets.delete(node));
  }

  private reflect(kind: string, lag?: Stream): Reflector {
    const { scope, server } = this.connection;
    const node = kind === 'Pod' || kind === 'Node' ? this.node : undefined;
    const list = node !== undefined && kind === 'Pod' ? () => server.store.of('Pod').by(byNode, node) : undefined;
    const reflector = new Reflector(this.connection, server.store.of(kind), lag, list);
    server.store.watch(scope, kind, (write) => reflector.receive(changeOf(write)), node);
    return reflector;
  }
}

const changeOf = ({ type, key, object, previous }: Write): Change => ({
  key,
  old: previous,
  object: type === 'DELETED' ? undefined : object,
  last: object,
});
