import { isReady } from '../../model/pods.ts';
import type { EndpointAddress, Pod, Service } from '../../model/types/index.ts';
import { compareText } from '../../util/json.ts';
import { byRank, type Member } from '../shared/counter.ts';
import { SortedList } from '../shared/sorted-list.ts';
import { identify, type EndpointList } from './backends.ts';

export const MAX_CAPACITY = 1000;

interface Entry {
  rank: number;
  address: EndpointAddress;
}

/** The addresses of pods that serve the same ports, for an Endpoints object. */
export class Addresses implements EndpointList {
  readonly ready = new AddressList();
  readonly notReady = new AddressList();

  constructor(
    private readonly service: Service,
    private readonly publishesUnready: boolean,
  ) {}

  count({ object: pod, rank }: Member<Pod>, sign: 1 | -1): void {
    const list = this.publishesUnready || isReady(pod) ? this.ready : this.notReady;
    list.count({ rank, address: { ip: pod.status.podIP ?? '', ...identify(pod, this.service) } }, sign);
  }
}

/** An Endpoints object has room for only the first pods, so only those are kept in the order of their addresses. */
class AddressList {
  /** Those ranked up to `lastRank`, by rank and by address. */
  private readonly listed = new SortedList<Entry>(byRank);
  private readonly byIp = new SortedList<Entry>((a, b) => compareText(a.address.ip, b.address.ip) || byRank(a, b));
  private readonly unlisted = new SortedList<Entry>(byRank);
  private lastRank = -1;
  /** The last answer of `first`, while it holds. */
  private addresses: EndpointAddress[] | undefined;

  get size(): number {
    return this.listed.size + this.unlisted.size;
  }

  count(entry: Entry, sign: 1 | -1): void {
    if (entry.rank > this.lastRank) return this.unlisted.count(entry, sign);
    this.listed.count(entry, sign);
    this.byIp.count(entry, sign);
    this.addresses = undefined;
  }

  /** Those of the first pods, sorted by address. */
  first(most: number): EndpointAddress[] {
    for (const entry of this.listed.items.slice(most).toReversed()) this.move(entry, entry.rank - 1);
    if (this.listed.size < most)
      for (const entry of this.unlisted.items.slice(0, most - this.listed.size)) this.move(entry, entry.rank);
    return (this.addresses ??= this.byIp.items.map(({ address }) => address));
  }

  /** Moves the border between the two lists past one entry. */
  private move(entry: Entry, lastRank: number): void {
    this.count(entry, -1);
    this.lastRank = lastRank;
    this.count(entry, 1);
  }
}
