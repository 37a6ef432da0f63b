import { mergeLabels } from '../../../model/labels.ts';
import { unlessEmpty } from '../../../model/meta.ts';
import { formatQuantity, milli } from '../../../model/quantity.ts';
import type { Condition, Labels, Node, ResourceList, Taint } from '../../../model/types/index.ts';
import { HEX } from '../../images.ts';
import { DISK_SIZE, type Host } from '../context.ts';
import { reservedForEviction } from '../eviction/reserve.ts';
import type { Kubelet } from '../kubelet.ts';

/** A condition of the node, and the event that tells of it. */
interface Report {
  condition: Condition;
  event: string;
}

const report = (type: string, holds: boolean, finding: string, message: string): Report => ({
  condition: { type, status: holds ? 'True' : 'False', reason: `Kubelet${finding}`, message: `kubelet ${message}` },
  event: `Node${finding}`,
});

const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;

const DISK_SPACE = report('OutOfDisk', false, 'HasSufficientDisk', 'has sufficient disk space available');
const ENOUGH_MEMORY = report('MemoryPressure', false, 'HasSufficientMemory', 'has sufficient memory available');
const SHORT_OF_MEMORY = report('MemoryPressure', true, 'HasInsufficientMemory', 'has insufficient memory available');
const ENOUGH_DISK = report('DiskPressure', false, 'HasNoDiskPressure', 'has no disk pressure');
const SHORT_OF_DISK = report('DiskPressure', true, 'HasDiskPressure', 'has disk pressure');
const ENOUGH_PIDS = report('PIDPressure', false, 'HasSufficientPID', 'has sufficient PID available');
const READY = report('Ready', true, 'Ready', 'is posting ready status');
const SHUTTING_DOWN: Report = {
  condition: { type: 'Ready', status: 'False', reason: 'KubeletNotReady', message: 'node is shutting down' },
  event: 'NodeNotReady',
};

export function nodeConditions({ release, evictions, host }: Kubelet): Report[] {
  const pressures = [
    evictions.reports('memory') ? SHORT_OF_MEMORY : ENOUGH_MEMORY,
    evictions.reports('disk') ? SHORT_OF_DISK : ENOUGH_DISK,
  ];
  return [
    ...(release.has('outOfDiskRemoved') ? [] : [DISK_SPACE]),
    ...(release.has('evictionManager') ? pressures : []),
    ...(release.has('pidPressure') ? [ENOUGH_PIDS] : []),
    host.state.shuttingDown ? SHUTTING_DOWN : READY,
  ];
}

/** What decides a Node's labels, taints and size. */
type Setup = Pick<Kubelet, 'flags' | 'release' | 'name'> & { host: Pick<Host, 'hardware'> };

export function nodeLabels({ flags, release, name, host }: Setup): Labels {
  return mergeLabels(
    release.has('platformLabels') ? { 'beta.kubernetes.io/arch': 'amd64', 'beta.kubernetes.io/os': 'linux' } : {},
    release.has('stablePlatformLabels') ? { 'kubernetes.io/arch': 'amd64', 'kubernetes.io/os': 'linux' } : {},
    { 'kubernetes.io/hostname': name },
    Object.fromEntries(flags['node-labels'].map((label) => label.split('='))),
    host.hardware.labels,
  );
}

export const nodeTaints = ({ flags, host }: Setup): Taint[] | undefined =>
  unlessEmpty(
    [...flags['register-with-taints'], ...(host.hardware.taints ?? [])].flatMap((taint) => {
      const [key = '', value] = taint.replace(/:.*/, '').split('=');
      const effect = EFFECTS.find((name) => taint.endsWith(`:${name}`));
      return effect ? { key, value: value || undefined, effect } : [];
    }),
  );

/** What is left for pods, after what the flags reserve. */
export function allocatableOf(kubelet: Setup, capacity: ResourceList): ResourceList {
  const { flags } = kubelet;
  let left = capacity;
  for (const reservation of [...flags['system-reserved'], ...flags['kube-reserved'], ...reservedForEviction(kubelet)]) {
    const [name = '', amount] = reservation.split('=');
    if (left[name])
      left = { ...left, [name]: formatQuantity(Math.max(0, milli(left[name]) - milli(amount)), name !== 'cpu') };
  }
  return left;
}

export function capacityOf({ flags, host }: Setup): ResourceList {
  const { cpu, memory } = host.hardware;
  const pods = Math.min(host.hardware.pods, flags['pods-per-core'] * Math.ceil(milli(cpu) / 1000) || Infinity);
  return { cpu, 'ephemeral-storage': DISK_SIZE, 'hugepages-1Gi': '0', 'hugepages-2Mi': '0', memory, pods: `${pods}` };
}

/** The node's status without its conditions. */
export function describeNode(kubelet: Kubelet): Node['status'] {
  const { flags, context, release, name, host } = kubelet;
  const images = [...host.runtime.images.values()];
  images.splice(0, images.length - flags['node-status-max-images']);
  const boot = context.random.stream('boot', `${name}/${host.boots}`);
  const bootID = [8, 4, 4, 4, 12].map((length) => boot.text(length, HEX)).join('-');
  const own = {
    capacity: capacityOf(kubelet),
    addresses: [
      { type: 'InternalIP', address: host.runtime.addresses.host },
      { type: 'Hostname', address: name },
    ],
    daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
    nodeInfo: {
      bootID,
      kernelVersion: '6.1.0',
      osImage: 'Debian GNU/Linux 12 (bookworm)',
      containerRuntimeVersion: 'containerd://1.6.20',
      kubeletVersion: `v${release.name}.0`,
      kubeProxyVersion: '',
      operatingSystem: 'linux',
      architecture: 'amd64',
    },
    images: unlessEmpty(images.map((image) => ({ names: [image.id, image.name], sizeBytes: image.size }))),
  };
  if (!host.hardware.dumped) return own;
  const { capacity = own.capacity, addresses = own.addresses, nodeInfo = own.nodeInfo } = host.hardware.dumped;
  return { ...own, capacity, addresses, nodeInfo: host.boots > 1 ? { ...nodeInfo, bootID } : nodeInfo };
}
