import type { Random } from '../kernel/random.ts';
import { SECOND } from '../kernel/task.ts';

/** The least and the most milliseconds that something takes. Each time, a number between them is drawn. */
export type Span = readonly [least: number, most: number];

/** How long things take on a real cluster. These numbers are our own, fitted to the recordings; upstream has none. */
export const LATENCIES = {
  /** From the start of an API call until the server acts on it. */
  request: [3, 7],
  /** From then until the caller has the reply. It races the watch event, so its cache may not show the write yet. */
  reply: [1, 5],
  /** From a write until an informer hears of it. */
  watch: [1, 3],
  /** From the return of the API server until the control plane's informers list again. */
  watchRetry: [800, 5 * SECOND],
  /** Until a call from a machine without a network fails. */
  dialTimeout: 3 * SECOND,
  /** Asking the API server for every kind that it serves. */
  discovery: 70,
  /** From the start of kubectl until its first call. */
  kubectlStart: [70, 110],
  /** Finding a node for one pod. */
  schedulingCycle: [1, 3],
  /** Attaching a disk to a machine, or detaching it. No recording has one, and a cloud's takes longer. */
  volumeAttach: [200, 500],
  /** From the start of a kubelet until its first call. */
  kubeletStart: [200, 400],
  /** Until a kubelet that was cut off tries the API server again. */
  kubeletReconnect: [200, 5 * SECOND],
  /** From a kubelet's first heartbeat until it turns to its pods. */
  kubeletFirstSync: [700, 1200],
  /** From when a kubelet lets a shutdown go on until the power is off. */
  machineShutdown: 2 * SECOND,
  /** Listing one pod's containers on demand. */
  podRelist: 20,
  /** Setting up a pod's sandbox and network. */
  sandboxStart: [100, 400],
  /** Taking them down. */
  sandboxStop: [100, 300],
  /** Asking the registry for an image. The image's own `pullTime` comes on top. */
  imagePull: [30, 60],
  /** From a container's Created event until its process runs. */
  containerStart: [70, 150],
  /** Reaching into a container to run a hook. */
  hookStart: [10, 50],
  /** Until the rules that kube-proxy writes take effect. */
  proxySync: [20, 60],
} as const satisfies Record<string, Span | number>;

export type Latencies = {
  readonly [Name in keyof typeof LATENCIES]: (typeof LATENCIES)[Name] extends number ? number : Span;
};

/** Those that start programs, and so grow most on a busy machine. */
const CPU_BOUND = ['kubectlStart', 'sandboxStart', 'sandboxStop', 'imagePull', 'containerStart', 'hookStart'] as const;

/**
 * The seed also picks how fast the machines are, over the range that the recordings show. Seed 1 takes the times above, seeds
 * 2 to 5 from a third to three quarters of them, and seeds 6 to 11 up to four times as much. Seed 12 begins again.
 */
export function latenciesFor(random: Random): Latencies {
  const load = random.rising(100, 'load');
  const isFast = load >= 9 && load < 45;
  const share = (isFast ? 2500 : 10_000) + 3 * load * load;
  const stretch = (time: number): number => Math.floor((time * share) / 10_000);
  const stretched = CPU_BOUND.map((name): [string, Span] => [
    name,
    [stretch(LATENCIES[name][0]), stretch(LATENCIES[name][1])],
  ]);
  // A watch falls behind first, so on a busy cluster a controller mostly has its reply before its cache has the write.
  const watch: Span = [LATENCIES.watch[0], LATENCIES.watch[1] + Math.floor(load / 8)];
  return { ...LATENCIES, ...Object.fromEntries(stretched), watch };
}
