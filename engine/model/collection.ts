import { memoized } from '../util/memoize.ts';
import { built, type Stored } from './change.ts';
import { matches } from './labels.ts';
import { controllerOf, type Key } from './meta.ts';
import type { ApiObject, Labels, LabelSelector, ObjectOf, Pod } from './types/index.ts';

/** Files an object under a value, or under each `key=value` of its labels. Define one once, at module level. */
export type Index<T> = (object: T) => Filing;
type Filing = string | Labels | undefined;

export const byNamespace: Index<ApiObject> = ({ metadata }) => metadata.namespace;
export const byController: Index<ApiObject> = (object) => controllerOf(object)?.uid;
/** Objects without a controller, under their namespace. */
export const orphansByNamespace: Index<ApiObject> = (object) =>
  controllerOf(object) ? undefined : object.metadata.namespace;
export const byNode: Index<Pod> = ({ spec }) => spec.nodeName;
const byLabel: Index<ApiObject> = ({ metadata }) => metadata.labels;

/** Too few objects to be worth building another index for. */
const FEW = 200;

/** Read access to the objects of one kind. */
export type Lister<T extends ApiObject = ApiObject> = Omit<Collection<T>, 'set' | 'revision' | 'stored' | 'allStored'>;

export interface Listers {
  of<Kind extends string>(kind: Kind): Lister<ObjectOf<Kind>>;
}

/** The objects of one kind, in order of arrival. An index is built on first use and kept up to date from then on. */
export class Collection<T extends ApiObject = ApiObject> {
  /** Grows with every change. */
  revision = 0;
  private slots = new Map<Key, Slot<T>>();
  private indexes: { index: Index<T>; buckets: Buckets<T> }[] = [];

  get size(): number {
    return this.slots.size;
  }

  get(key: Key): T | undefined {
    const stored = this.stored(key);
    return stored && built(stored);
  }

  /** Like `get`, but it builds nothing. */
  stored(key: Key): Stored<T> | undefined {
    return this.slots.get(key)?.object;
  }

  allStored(): Stored<T>[] {
    return Array.from(this.slots.values(), ({ object }) => object);
  }

  all(): T[] {
    return objectsIn(this.slots.values());
  }

  /** With `most`, only those that were filed first. */
  by(index: Index<T>, value: string, most?: number): T[] {
    return objectsIn(this.buckets(index).get(value) ?? [], most);
  }

  count(index: Index<T>, value: string): number {
    return this.buckets(index).get(value)?.size ?? 0;
  }

  /** Without a namespace, all of them. */
  inNamespace(namespace: string | undefined): T[] {
    return namespace === undefined ? this.all() : this.by(byNamespace, namespace);
  }

  /** Visits only the objects that carry the selector's rarest label, or the namespace's if they are far fewer. */
  matching(namespace: string | undefined, selector: LabelSelector | undefined): T[] {
    if (!selector) return [];
    let rarest: string | undefined;
    let labelled = Infinity;
    for (const pair of pairsOf(selector.matchLabels ?? {})) {
      const count = this.count(byLabel, pair);
      if (count >= labelled) continue;
      rarest = pair;
      labelled = count;
    }
    const isWidespread = namespace !== undefined && labelled > FEW && this.count(byNamespace, namespace) < labelled / 2;
    const candidates = rarest === undefined || isWidespread ? this.inNamespace(namespace) : this.by(byLabel, rarest);
    // The pods of one workload share their labels object, and so the answer.
    let fitting: Labels | undefined;
    return candidates.filter(({ metadata }) => {
      if (namespace !== undefined && metadata.namespace !== namespace) return false;
      if (!(fitting && metadata.labels === fitting) && !matches(selector, metadata.labels)) return false;
      fitting = metadata.labels;
      return true;
    });
  }

  /** Stores an object, or removes the key's object if given none. Returns the one that was there. */
  set(key: Key, object: Stored<T> | undefined): Stored<T> | undefined {
    this.revision++;
    let slot = this.slots.get(key);
    const previous = slot?.object;
    if (!object) this.slots.delete(key);
    else if (slot) slot.object = object;
    else this.slots.set(key, (slot = { object }));
    if (!slot) return undefined;
    if (this.indexes.length > 0) this.reindex(slot, previous && built(previous), object && built(object));
    return previous;
  }

  private reindex(slot: Slot<T>, previous: T | undefined, object: T | undefined): void {
    this.indexes.forEach(({ index, buckets }) => {
      const from = previous && index(previous);
      const to = object && index(object);
      if (from !== to) refile(buckets, slot, from, to);
    });
  }

  /** From now on, this is another name for `other`. */
  protected share(other: Collection<T>): void {
    this.slots = other.slots;
    this.indexes = other.indexes;
  }

  private buckets(index: Index<T>): Buckets<T> {
    const known = this.indexes.find((one) => one.index === index);
    if (known) return known.buckets;
    const buckets: Buckets<T> = new Map();
    this.indexes.push({ index, buckets });
    for (const slot of this.slots.values()) refile(buckets, slot, undefined, index(built(slot.object)));
    return buckets;
  }
}

/** Read access to a cluster's objects, by `GroupKind`: the server's present, or a moment of the past. */
export class Objects {
  private readonly collections = new Map<string, unknown>();

  kinds(): string[] {
    return [...this.collections.keys()];
  }

  of<Kind extends string>(kind: Kind): Collection<ObjectOf<Kind>>;
  of(kind: string): unknown {
    let collection = this.collections.get(kind);
    if (!collection) this.collections.set(kind, (collection = new Collection()));
    return collection;
  }
}

interface Slot<T extends ApiObject> {
  object: Stored<T>;
}

type Buckets<T extends ApiObject> = Map<string, Set<Slot<T>>>;

function objectsIn<T extends ApiObject>(slots: Iterable<Slot<T>>, most = Infinity): T[] {
  const objects: T[] = [];
  for (const slot of slots) if (objects.push(built(slot.object)) >= most) break;
  return objects;
}

const pairsOf = memoized((labels: Labels) => Object.entries(labels).map(([key, value]) => `${key}=${value}`));

function refile<T extends ApiObject>(buckets: Buckets<T>, slot: Slot<T>, from: Filing, to: Filing): void {
  if (typeof from === 'string') takeOut(buckets, from, slot);
  else if (from) for (const pair of pairsOf(from)) takeOut(buckets, pair, slot);
  if (typeof to === 'string') putIn(buckets, to, slot);
  else if (to) for (const pair of pairsOf(to)) putIn(buckets, pair, slot);
}

function takeOut<T extends ApiObject>(buckets: Buckets<T>, value: string, slot: Slot<T>): void {
  const bucket = buckets.get(value);
  if (bucket?.delete(slot) && bucket.size === 0) buckets.delete(value);
}

function putIn<T extends ApiObject>(buckets: Buckets<T>, value: string, slot: Slot<T>): void {
  if (!buckets.get(value)?.add(slot)) buckets.set(value, new Set([slot]));
}
