import type { Endpoint, EndpointPort, EndpointSlice, Pod } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import { getOrCreate } from '../../util/memoize.ts';
import { byRank, type Member } from '../shared/counter.ts';
import { type EndpointList, portsKey } from './backends.ts';

/** What one slice should hold. It has no `slice` if it is a new one. */
export interface SliceContents {
  slice?: EndpointSlice;
  ports: EndpointPort[];
  endpoints: Endpoint[];
}

interface Entry {
  rank: number;
  endpoint: Endpoint;
  /** The settled slice that it is in. */
  inSlice: EndpointSlice | undefined;
  /** The last round of `reconcile` that has found it in a slice. Infinity once it is no longer wanted. */
  placedIn: number;
}

/** Spreads endpoints with the same ports over slices so that few slices are written, even if that leaves gaps. */
export class SliceReconciler implements EndpointList {
  /** How many of the endpoints are ready. */
  ready = 0;
  /** The versions of slices that are known to be right, and need no second look until one of their pods changes. */
  private readonly settled = new Map<EndpointSlice, Entry[]>();
  /** Those in no settled slice. */
  private unsettled: Entry[] = [];
  /** By the pod's UID. */
  private readonly entries = new Map<string | undefined, Entry>();
  private round = 0;

  constructor(
    private readonly endpointOf: (pod: Pod) => Endpoint,
    private readonly maxEndpointsPerSlice: number,
  ) {}

  count({ object: pod, rank }: Member<Pod>, sign: 1 | -1): void {
    const { uid } = pod.metadata;
    const entry = getOrCreate(this.entries, uid, () => ({
      rank,
      endpoint: this.endpointOf(pod),
      inSlice: undefined,
      placedIn: 0,
    }));
    if (entry.endpoint.conditions.ready) this.ready += sign;
    if (sign > 0) return void this.unsettled.push(entry);
    if (entry.inSlice) this.unsettle(entry.inSlice);
    entry.placedIn = Infinity;
    this.entries.delete(uid);
  }

  reconcile(existing: EndpointSlice[], ports: EndpointPort[]): SliceContents[] {
    const slices = existing.filter((slice) => isEqual(slice.ports, ports) || portsKey(slice.ports) === portsKey(ports));
    const present = new Set(slices);
    for (const slice of this.settled.keys()) if (!present.has(slice)) this.unsettle(slice);
    this.round++;
    const changed: SliceContents[] = [];
    const unchanged: SliceContents[] = [];
    for (const slice of slices) {
      const endpoints = this.settled.has(slice) ? (slice.endpoints ?? []) : this.keptIn(slice);
      (this.settled.has(slice) ? unchanged : changed).push({ slice, ports, endpoints });
    }

    this.unsettled = this.unsettled.filter(({ inSlice, placedIn }) => !inSlice && placedIn < Infinity);
    const unplaced = this.unsettled.filter(({ placedIn }) => placedIn < this.round);
    const rest = unplaced.toSorted(byRank).map(({ endpoint }) => endpoint);
    const roomIn = ({ endpoints }: SliceContents): number => this.maxEndpointsPerSlice - endpoints.length;
    const fullestFirst = (a: SliceContents, b: SliceContents): number => roomIn(a) - roomIn(b);
    const fill = (contents: SliceContents): unknown =>
      (contents.endpoints = contents.endpoints.concat(rest.splice(0, roomIn(contents))));
    changed.toSorted(fullestFirst).forEach(fill);
    while (rest.length > 0) {
      const fitting = unchanged.toSorted(fullestFirst).find((contents) => roomIn(contents) >= rest.length);
      const contents = fitting ?? { ports, endpoints: [] };
      if (!fitting) changed.push(contents);
      fill(contents);
    }
    return [...unchanged, ...changed].filter(({ endpoints }) => endpoints.length > 0);
  }

  /** The slice's endpoints that are still wanted, as they should be. If that is how they all are, it is settled. */
  private keptIn(slice: EndpointSlice): Endpoint[] {
    const entries: Entry[] = [];
    for (const old of slice.endpoints ?? []) {
      const entry = this.entries.get(old.targetRef?.uid);
      if (!entry || entry.inSlice || entry.placedIn === this.round) continue;
      entry.placedIn = this.round;
      if (isEqual(old, entry.endpoint)) entry.endpoint = old;
      entries.push(entry);
    }
    const endpoints = entries.map(({ endpoint }) => endpoint);
    if (isEqual(endpoints, slice.endpoints)) this.settle(slice, entries);
    return endpoints;
  }

  private settle(slice: EndpointSlice, entries: Entry[]): void {
    this.settled.set(slice, entries);
    for (const entry of entries) entry.inSlice = slice;
  }

  private unsettle(slice: EndpointSlice): void {
    for (const entry of this.settled.get(slice) ?? []) {
      entry.inSlice = undefined;
      this.unsettled.push(entry);
    }
    this.settled.delete(slice);
  }
}
