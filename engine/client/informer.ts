import type { Lister, Listers } from '../model/collection.ts';
import type { ObjectOf } from '../model/types/index.ts';
import type { Reflector } from './reflector.ts';

export { added, type Change } from './reflector.ts';

/** A component's cache of one kind, which tells handlers of each change. */
export type Informer<Kind extends string> = Lister<ObjectOf<Kind>> &
  Pick<Reflector<ObjectOf<Kind>>, 'on' | 'watch' | 'relist'>;

/** One informer for each kind, made on first use. */
export interface Informers extends Listers {
  of<Kind extends string>(kind: Kind): Informer<Kind>;
}

/** Informers as the client itself sees them. */
export class Reflectors implements Informers {
  private readonly byKind = new Map<string, Reflector>();

  constructor(private readonly make: (kind: string) => Reflector) {}

  of<Kind extends string>(kind: Kind): Reflector<ObjectOf<Kind>>;
  of(kind: string): unknown {
    return this.byKind.get(kind) ?? this.byKind.set(kind, this.make(kind)).get(kind);
  }
}
