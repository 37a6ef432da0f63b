import type { Component } from '../../client/api.ts';
import { eventInterval, eventSource, NONE } from '../../model/cells.ts';
import type { Index } from '../../model/collection.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { timeOf } from '../../model/time.ts';
import type { ApiObject, Event, Kinds, Labels, Modelled } from '../../model/types/index.ts';
import { goValue, isList, isRecord, type JsonObject, sortedEntries } from '../../util/json.ts';
import { type Describers, fields, indented, type Lines, render, section } from './lines.ts';
import { heading } from './metadata.ts';
import { describeIngress, describeNetworkPolicy } from './network.lazy.ts';
import { describeNode } from './node.ts';
import { POLICY_DESCRIBERS } from './policies.ts';
import { describeRbac } from './rbac.ts';
import { SERVICE_DESCRIBERS } from './services.ts';
import { VOLUME_DESCRIBERS } from './volumes.ts';
import { WORKLOAD_DESCRIBERS } from './workloads.ts';

export function describeObject(object: ApiObject, connection: Component, showEvents: boolean): string {
  if (object.apiVersion.startsWith('rbac.authorization.k8s.io/')) return render(describeRbac(object, connection));
  const policy = groupKindOf(object) === 'NetworkPolicy' && describeNetworkPolicy(object, connection);
  if (policy) return render(policy);
  const body = hasDescriber(object)
    ? describeKind(object.kind, object, connection)
    : (groupKindOf(object) === 'Ingress' && describeIngress(object, connection)) ||
      describeAnything(object, connection);
  return render([body, showEvents && !WITHOUT_EVENTS.has(groupKindOf(object)) && describeEvents(object, connection)]);
}

const WITHOUT_EVENTS = new Set(['Namespace', 'ResourceQuota', 'LimitRange', 'Secret']);

const DESCRIBERS: Describers = {
  ...WORKLOAD_DESCRIBERS,
  ...SERVICE_DESCRIBERS,
  ...POLICY_DESCRIBERS,
  ...VOLUME_DESCRIBERS,
  Node: describeNode,
  ConfigMap: (configMap, viewer) => [
    heading(configMap, viewer),
    '\nData\n====',
    sortedEntries(configMap.data).map(([key, value]) => `${key}:\n----\n${value}\n`),
    '\nBinaryData\n====',
    sizes(configMap.binaryData, ' '),
    '',
  ],
  Secret: (secret, viewer) => [
    heading(secret, viewer),
    `\nType:\t${secret.type}\n\nData\n====`,
    sizes(secret.data, '\t'),
  ],
  ServiceAccount(account, viewer) {
    const tokens = (account.secrets ?? []).map(({ name }) => name);
    const pullSecrets = (account.imagePullSecrets ?? []).map(({ name }) => name);
    return [
      heading(account, viewer),
      fields({ 'Image pull secrets': pullSecrets, 'Mountable secrets': tokens, Tokens: tokens }),
    ];
  },
};

const hasDescriber = (object: ApiObject): object is Modelled => Object.hasOwn(DESCRIBERS, groupKindOf(object));

const describeKind = <Kind extends keyof Kinds>(kind: Kind, object: Kinds[Kind], connection: Component): Lines =>
  DESCRIBERS[kind]?.(object, connection);

const sizes = (base64: Labels | undefined, gap: string): Lines =>
  sortedEntries(base64).map(
    ([key, text]) => `${key}:${gap}${Math.floor(text.replaceAll('=', '').length * 0.75)} bytes`,
  );

function describeAnything(object: ApiObject, connection: Component): Lines {
  const shown = { name: undefined, namespace: undefined, labels: undefined, annotations: undefined };
  return [heading(object, connection), outline({ ...object, metadata: { ...object.metadata, ...shown } })];
}

const outline = (record: JsonObject): Lines =>
  sortedEntries(record).map(([key, value]) => {
    if (!isRecord(value) && !isList(value)) return `${labelOf(key)}:\t${goValue(value)}`;
    const items = isList(value) ? value : [value];
    return [`${labelOf(key)}:`, indented(items.map((item) => (isRecord(item) ? outline(item) : goValue(item))))];
  });

/** `apiVersion` becomes `API Version`. */
function labelOf(key: string): string {
  if (!/^[a-z-]+$/i.test(key)) return key;
  const capitalize = (word: string): string =>
    /^(api|url|uid|guid)$/i.test(word) ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1);
  return key
    .split(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|\b/)
    .map(capitalize)
    .join(' ');
}

const byInvolvedName: Index<Event> = ({ involvedObject }) => involvedObject.name;

function describeEvents(object: ApiObject, connection: Component): Lines {
  const [kind, { metadata }] = [groupKindOf(object), object];
  const { release, api } = connection;
  // A kubelet's events name their node in place of its uid.
  const isAbout = ({ involvedObject: about }: Event): boolean =>
    groupKindOf(about) === kind && (kind === 'Node' || about.uid === metadata.uid);
  const rows = api
    .read('Event')
    .by(byInvolvedName, metadata.name)
    .filter(isAbout)
    .toSorted((a, b) => timeOf(a.lastTimestamp) - timeOf(b.lastTimestamp))
    .map((event) => [
      event.type,
      event.reason,
      eventInterval(event, connection),
      eventSource(event, release.has('describeEventsWithoutHost') ? '' : event.source?.host),
      event.message.trim(),
    ])
    .map((cells) => cells.join('\t'));
  if (rows.length === 0) return release.has('describeShowsTemplate') ? `Events:\t${NONE}` : 'No events.';
  return section('Events', 'Type\tReason\tAge\tFrom\tMessage', '----\t------\t----\t----\t-------', rows);
}
