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

class AddressList {
  private readonly byRank = new SortedList<Entry>(byRank);
  private readonly byIp = new SortedList<Entry>((a, b) => compareText(a.address.ip, b.address.ip) || byRank(a, b));
  /** The last answer of `first`. It holds until a pod changes that is not ranked after `lastRank`. */
  private latest: { most: number; lastRank: number; addresses: EndpointAddress[] } | undefined;

  get size(): number {
    return this.byRank.size;
  }

  count(entry: Entry, sign: 1 | -1): void {
    this.byRank.count(entry, sign);
    this.byIp.count(entry, sign);
    if (this.latest && entry.rank <= this.latest.lastRank) this.latest = undefined;
  }

  /** Those of the first pods, sorted by address. */
  first(most: number): EndpointAddress[] {
    if (this.latest?.most !== most) {
      const lastRank = most < 1 ? -1 : (this.byRank.items[most - 1]?.rank ?? Infinity);
      const addresses = this.byIp.items.filter(({ rank }) => rank <= lastRank).map(({ address }) => address);
      this.latest = { most, lastRank, addresses };
    }
    return this.latest.addresses;
  }
}
