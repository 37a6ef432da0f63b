import type { Entry } from '../../journal/entries.ts';
import { type Target, targetOf } from '../../model/meta.ts';

/** Every object that a person's kubectl has created, whether or not it still exists. No field of an object tells that. */
export class Handmade {
  private readonly targets = new Map<string, Target>();

  add(entry: Entry): void {
    if (entry.type !== 'ADDED' || entry.actor !== 'kubectl') return;
    const target = targetOf(entry.object);
    this.targets.set(`${target.kind} ${target.key}`, target);
  }

  all(): Target[] {
    return [...this.targets.values()];
  }
}
