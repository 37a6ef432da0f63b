import type { Flags } from '../config/flags.ts';
import type { Latencies } from '../config/latencies.ts';
import type { Release } from '../config/releases.ts';
import type { Journal } from '../journal/journal.ts';
import type { Random } from '../kernel/random.ts';
import type { Scope } from '../kernel/scope.ts';

/** What every part of a cluster runs in. A part that can be stopped gets a copy with a child scope. */
export interface Context {
  readonly scope: Scope;
  readonly release: Release;
  readonly flags: Flags;
  readonly latencies: Latencies;
  readonly random: Random;
  readonly journal: Journal;
}
