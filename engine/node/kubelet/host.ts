import type { Labels } from '../../model/types/index.ts';
import type { MachineState } from '../../journal/entries.ts';
import { SECOND } from '../../kernel/task.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** The batch of pod statuses and the eviction manager both have this period. */
export const SLOW_LOOP = 10 * SECOND;

export type Pressure = MachineState['pressure'][number];

export interface Hardware {
  name: string;
  labels: Labels;
  /** Quantities. */
  cpu: string;
  memory: string;
  pods: number;
}

/** What a kubelet knows of the machine that it runs on. */
export interface Host {
  readonly hardware: Hardware;
  readonly runtime: Runtime;
  readonly state: MachineState;
  /** How often it has been switched on. */
  readonly boots: number;
}
