import type { Connection } from '../client/connection.ts';
import { type ImageEntry, Registry } from './images.ts';
import { Machine, type MachineSpec } from './machine.ts';
import { AddressPlan } from './runtime/addresses.ts';

export type { ImageEntry, Machine, MachineSpec };

/** The machines, and the registry that they pull from. */
export class Fleet {
  readonly machines = new Map<string, Machine>();
  private readonly registry: Registry;
  private readonly addresses = new AddressPlan();

  /** `images` is keyed by `name:tag` or `name`, and is read at each pull and start: steps change it. */
  constructor(
    private readonly connection: Connection,
    images: ReadonlyMap<string, ImageEntry>,
  ) {
    this.registry = new Registry(images);
    // One watch for all: with one each, every write to a Node would visit every kubelet.
    connection.server.store.watch(connection.scope, 'Node', ({ key }) => this.machines.get(key)?.nodeChanged());
  }

  /** Powers on a new machine, whose kubelet registers its Node. */
  add({ name, labels = {}, cpu = '8', memory = '32Gi', pods = 110 }: MachineSpec): void {
    const hardware = { name, labels, cpu, memory, pods };
    this.machines.set(name, new Machine(this.connection, hardware, this.registry, this.addresses.next(pods)));
  }
}
