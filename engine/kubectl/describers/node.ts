import type { Component } from '../../client/api.ts';
import { rolesOf, since, UNSET } from '../../model/cells.ts';
import { byNode } from '../../model/collection.ts';
import { inKeyOrder } from '../../model/meta.ts';
import { isFinished, podResources } from '../../model/pods.ts';
import { formatQuantity, milli } from '../../model/quantity.ts';
import { timestamp } from '../../model/time.ts';
import type { Node, Pod } from '../../model/types/index.ts';
import { longDate } from '../printers/text.ts';
import { fields, grid, indented, type Lines, pairs, section } from './lines.ts';
import { labelling } from './metadata.ts';

const CONDITION_HEADINGS = ['Type', 'Status', 'LastHeartbeatTime', 'LastTransitionTime', 'Reason', 'Message'];
const SYSTEM_INFO = {
  'Machine ID': 'machineID',
  'System UUID': 'systemUUID',
  'Boot ID': 'bootID',
  'Kernel Version': 'kernelVersion',
  'OS Image': 'osImage',
  'Operating System': 'operatingSystem',
  Architecture: 'architecture',
  'Container Runtime Version': 'containerRuntimeVersion',
  'Kubelet Version': 'kubeletVersion',
  'Kube-Proxy Version': 'kubeProxyVersion',
};

export function describeNode(node: Node, connection: Component): Lines {
  const { metadata, spec, status } = node;
  const renewed = connection.api.lastLeaseRenewal(metadata.name);
  const renewTime = renewed !== undefined && longDate(timestamp(renewed));
  const taints = (spec.taints ?? []).map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`);
  const conditions = (status.conditions ?? []).map((condition) => [
    `${condition.type} `,
    `${condition.status} `,
    `${longDate(condition.lastHeartbeatTime)} `,
    `${longDate(condition.lastTransitionTime)} `,
    `${condition.reason ?? ''} `,
    condition.message,
  ]);
  const addresses = status.addresses?.map(({ type, address }) => `${type}:\t${address}`);
  const systemInfo = Object.entries(SYSTEM_INFO).map(([label, key]) => `${label}:\t${status.nodeInfo?.[key] ?? ''}`);
  return [
    fields({ Name: metadata.name, Roles: rolesOf(node) }),
    labelling(node, connection),
    fields({
      CreationTimestamp: longDate(metadata.creationTimestamp),
      Taints: taints.toSorted(),
      Unschedulable: spec.unschedulable ?? false,
    }),
    renewTime && section('Lease', fields({ HolderIdentity: metadata.name, AcquireTime: UNSET, RenewTime: renewTime })),
    section('Conditions', grid(CONDITION_HEADINGS, conditions)),
    section('Addresses', addresses),
    section('Capacity', pairs(status.capacity, ':\t')),
    section('Allocatable', pairs(status.allocatable, ':\t')),
    section('System Info', systemInfo),
    fields({ PodCIDR: spec.podCIDR, PodCIDRs: spec.podCIDR }),
    describeUsage(node, connection),
  ];
}

function describeUsage({ metadata, status: { allocatable = {} } }: Node, connection: Component): Lines {
  const pods = inKeyOrder(connection.api.read('Pod').by(byNode, metadata.name)).filter((pod) => !isFinished(pod));
  const usage = (users: Pod[], resource: string): string[] =>
    (['requests', 'limits'] as const).map((side) => {
      const amount = users.reduce((sum, pod) => sum + (podResources(pod.spec, side).get(resource) ?? 0), 0);
      const text = formatQuantity(amount, resource !== 'cpu' && amount % 1_024_000 === 0 && amount % 1e9 !== 0);
      const room = milli(allocatable[resource]);
      return resource.includes('/') ? text : `${text} (${room && Math.floor((amount * 100) / room)}%)`;
    });
  const resources = new Set(['cpu', 'memory', 'ephemeral-storage', ...Object.keys(allocatable).toSorted()]);
  resources.delete('pods');
  const headings = ['Namespace', 'Name', '', 'CPU Requests', 'CPU Limits', 'Memory Requests', 'Memory Limits', 'Age'];
  const rows = pods.map((pod) => [
    pod.metadata.namespace,
    pod.metadata.name,
    '',
    ...usage([pod], 'cpu'),
    ...usage([pod], 'memory'),
    since(pod.metadata.creationTimestamp, connection),
  ]);
  const totals = [...resources].map((resource) => [resource, ...usage(pods, resource)]);
  return [
    `Non-terminated Pods:\t(${pods.length} in total)`,
    indented(grid(headings, rows)),
    section(
      'Allocated resources',
      '(Total limits may be over 100 percent, i.e., overcommitted.)',
      grid(['Resource', 'Requests', 'Limits'], totals),
    ),
  ];
}
