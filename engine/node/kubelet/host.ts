import type { Labels } from '../../model/types/index.ts';
import type { MachineState } from '../../journal/entries.ts';
import type { Runtime } from '../runtime/runtime.ts';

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
