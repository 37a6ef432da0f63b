import { compareText } from '../../util/json.ts';
import { unlessEmpty } from '../../model/meta.ts';
import { isReady } from '../../model/pods.ts';
import type { EndpointAddress, Pod, Service } from '../../model/types/index.ts';
import { byRank, type Member } from '../shared/selection.ts';
import { Sorted } from '../shared/sorted.ts';
import { identify, type Listing } from './backends.ts';

const MAX_CAPACITY = 1000;

interface Entry {
  rank: number;
  address: EndpointAddress;
}

/** The addresses in one subset of an Endpoints object. Where there are too many, the ready ones come first. */
export class Addresses implements Listing {
  private readonly ready = new AddressList();
  private readonly notReady = new AddressList();

  constructor(private readonly service: Service) {}

  add({ object: pod, rank }: Member<Pod>): () => void {
    const list = this.service.spec.publishNotReadyAddresses || isReady(pod) ? this.ready : this.notReady;
    return list.add({ rank, address: { ip: pod.status.podIP ?? '', ...identify(pod, this.service) } });
  }

  subset(): { addresses?: EndpointAddress[]; notReadyAddresses?: EndpointAddress[] } {
    const ready = this.ready.first(MAX_CAPACITY);
    const notReady = this.notReady.first(MAX_CAPACITY - ready.length);
    return { addresses: unlessEmpty(ready), notReadyAddresses: unlessEmpty(notReady) };
  }
}

class AddressList {
  private readonly byRank = new Sorted<Entry>(byRank);
  private readonly byIp = new Sorted<Entry>((a, b) => compareText(a.address.ip, b.address.ip) || byRank(a, b));
  private latest: { entries: Entry[]; addresses: EndpointAddress[] } = { entries: [], addresses: [] };

  add(entry: Entry): () => void {
    const leaveRanks = this.byRank.add(entry);
    const leaveIps = this.byIp.add(entry);
    return () => {
      leaveRanks();
      leaveIps();
    };
  }

  /** Those of the first pods, sorted by address. */
  first(most: number): EndpointAddress[] {
    const entries = this.byRank.items.slice(0, most);
    const known = this.latest.entries;
    if (entries.length !== known.length || entries.some((entry, i) => entry !== known[i])) {
      const lastRank = entries.at(-1)?.rank ?? -1;
      const addresses = this.byIp.items.filter(({ rank }) => rank <= lastRank).map(({ address }) => address);
      this.latest = { entries, addresses };
    }
    return this.latest.addresses;
  }
}
