/** A /24 has this many addresses for pods: .2 to .254. */
const BLOCK_SIZE = 253;

/** Gives each machine its own address, and enough blocks of the pod network. */
export class AddressPlan {
  private machines = 0;
  private blocks = 0;

  next(pods: number): Addresses {
    const host = 10 + this.machines++;
    const blocks = Math.max(1, Math.ceil((2 * pods) / BLOCK_SIZE));
    this.blocks += blocks;
    return new Addresses(`10.99.${host >> 8}.${host & 255}`, this.blocks - blocks, blocks * BLOCK_SIZE);
  }
}

/** One machine's addresses. Pods get theirs in turn, as from the host-local plugin. */
export class Addresses {
  private readonly taken = new Set<string>();
  private issued = 0;

  constructor(
    readonly host: string,
    private readonly firstBlock: number,
    private readonly size: number,
  ) {}

  take(): string {
    for (;;) {
      const index = this.issued++ % this.size;
      const block = this.firstBlock + Math.floor(index / BLOCK_SIZE);
      const address = `10.${(244 + (block >> 8)) & 255}.${block & 255}.${2 + (index % BLOCK_SIZE)}`;
      if (this.taken.has(address) && this.taken.size < this.size) continue;
      this.taken.add(address);
      return address;
    }
  }

  release(address: string): void {
    this.taken.delete(address);
  }
}
