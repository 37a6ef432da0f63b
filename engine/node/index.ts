import type { Labels } from '../api/types/index.ts';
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
  add(_spec: MachineSpec): void {}
}
