import type { Component } from '../../client/api.ts';
import { NONE, selectorText } from '../../model/cells.ts';
import { toKey } from '../../model/meta.ts';
import {
  backendOf,
  type IngressSpec,
  ingressSpecOf,
  type PolicySpec,
  policySpecOf,
} from '../../model/network-specs.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { isList, textAt, valueAt } from '../../util/json.ts';
import { fields, indented, type Lines, pairs, section } from './lines.ts';
import { annotationsOf, identity, labelling } from './metadata.ts';
import { readyAddresses } from './services.ts';

/** Undefined if its spec is not valid. */
export function describeNetworkPolicy(policy: ApiObject, viewer: Component): Lines {
  const spec = policySpecOf(policy);
  if (!spec) return undefined;
  const { ingress = [], egress = [], policyTypes = egress.length > 0 ? ['Ingress', 'Egress'] : ['Ingress'] } = spec;
  const selector = selectorText(spec.podSelector ?? {});
  const direction = (type: string, rules: Lines[]): Lines => {
    const name = type.toLowerCase();
    if (!policyTypes.includes(type)) return `Not affecting ${name} traffic`;
    const lines = rules.map((rule, index) => [index > 0 && '----------', rule]);
    const isolated = `${NONE} (Selected pods are isolated for ${name} connectivity)`;
    return section(`Allowing ${name} traffic`, rules.length > 0 ? lines : isolated);
  };
  return [
    identity(policy),
    fields({ 'Created on': policy.metadata.creationTimestamp.replace(/T(.*)Z/, ' $1 +0000 UTC') }),
    labelling(policy, viewer),
    section(
      'Spec',
      `PodSelector:     ${selector}${selector === NONE ? ' (Allowing the specific traffic to all pods in this namespace)' : ''}`,
      direction(
        'Ingress',
        ingress.map(({ ports, from }) => [portLines(ports), peerLines('From', 'source', from)]),
      ),
      direction(
        'Egress',
        egress.map(({ ports, to }) => [portLines(ports), peerLines('To', 'destination', to)]),
      ),
      `Policy Types: ${policyTypes.join(', ')}`,
    ),
  ];
}

type Rule = NonNullable<PolicySpec['ingress']>[number];

const portLines = (ports: Rule['ports'] = []): Lines =>
  ports.length === 0
    ? 'To Port: <any> (traffic allowed to all ports)'
    : ports.map(({ port = '<nil>', endPort, protocol = 'TCP' }) =>
        endPort ? `To Port Range: ${port}-${endPort}/${protocol}` : `To Port: ${port}/${protocol}`,
      );

const peerLines = (title: string, end: string, peers: Rule['from'] = []): Lines =>
  peers.length === 0
    ? `${title}: <any> (traffic not restricted by ${end})`
    : peers.map(({ namespaceSelector, podSelector, ipBlock }) =>
        section(
          title,
          namespaceSelector && `NamespaceSelector: ${selectorText(namespaceSelector)}`,
          podSelector && `PodSelector: ${selectorText(podSelector)}`,
          ipBlock && section('IPBlock', `CIDR: ${ipBlock.cidr}`, `Except: ${ipBlock.except?.join(', ') ?? ''}`),
        ),
      );

/** Undefined if its spec is not valid. */
export function describeIngress(ingress: ApiObject, connection: Component): Lines {
  const spec = ingressSpecOf(ingress);
  if (!spec) return undefined;
  const { metadata } = ingress;
  const backendText = (backend: IngressSpec['backend']): string => {
    const { name, port } = backendOf(backend);
    const service = connection.api.read('Service').get(toKey(metadata.namespace, name));
    if (!service) return `${name}:${port} (<error: services "${name}" not found>)`;
    const served = service.spec.ports?.find((one) => one.port === port || one.name === port);
    return `${name}:${port} (${readyAddresses(service, served ?? {}, connection)})`;
  };
  const fallback = spec.defaultBackend ?? spec.backend;
  const otherwise = fallback ? backendText(fallback) : '<default>';
  const balancers = valueAt(ingress, 'status', 'loadBalancer', 'ingress');
  const rules = (spec.rules ?? [])
    .filter(({ http }) => http)
    .map(({ host, http }) => [
      `${host || '*'}\t`,
      indented(http?.paths?.map(({ path = '', backend }) => `\t${path} \t${backendText(backend)}`)),
    ]);
  return [
    fields({
      Name: metadata.name,
      Labels: pairs(metadata.labels),
      Namespace: metadata.namespace,
      Address: (isList(balancers) ? balancers : [])
        .map((one) => textAt(one, 'ip') || textAt(one, 'hostname'))
        .join(','),
      'Ingress Class': spec.ingressClassName ?? NONE,
      'Default backend': otherwise,
    }),
    section(
      'TLS',
      spec.tls?.map(
        ({ secretName, hosts = [] }) => `${secretName ? `${secretName} terminates` : 'SNI routes'} ${hosts.join(',')}`,
      ),
    ),
    section('Rules', 'Host\tPath\tBackends', '----\t----\t--------', rules.length > 0 ? rules : `*\t*\t${otherwise}`),
    fields({ Annotations: annotationsOf(metadata) }),
  ];
}
