import type { EndpointPort, EndpointSlice, Service, ServicePort } from '../../api/types/index.ts';
import type { Connection } from '../../client/connection.ts';
import { firstFew, NONE, selectorText, UNSET } from '../printers/cells.ts';
import { type Describers, fields, grid, heading, indented, type Lines, section, sectionOrNone } from './lines.ts';

export const SERVICE_DESCRIBERS: Describers = {
  Service: describeService,
  EndpointSlice: (slice, viewer) => [
    heading(slice, viewer),
    fields({ AddressType: slice.addressType }),
    section('Ports', portGrid(slice.ports ?? [])) || `Ports: ${UNSET}`,
    section(
      'Endpoints',
      slice.endpoints?.map(({ addresses, conditions, hostname, targetRef, nodeName, zone }) => [
        `- Addresses:\t${addresses.join(', ')}`,
        indented([
          section('Conditions', fields({ Ready: conditions.ready ?? UNSET })),
          fields({
            Hostname: hostname ?? UNSET,
            TargetRef: targetRef && `${targetRef.kind}/${targetRef.name}`,
            NodeName: nodeName ?? UNSET,
            Zone: zone ?? UNSET,
          }),
        ]),
      ]),
    ) || `Endpoints: ${NONE}`,
  ],
  Endpoints: (endpoints, viewer) => [
    heading(endpoints, viewer),
    'Subsets:',
    endpoints.subsets?.map(({ addresses = [], notReadyAddresses = [], ports = [] }) => [
      indented([
        fields({
          Addresses: addresses.map(({ ip }) => ip).join(',') || NONE,
          NotReadyAddresses: notReadyAddresses.map(({ ip }) => ip).join(',') || NONE,
        }),
        sectionOrNone('Ports', portGrid(ports)),
      ]),
      '',
    ]),
  ],
};

function describeService(service: Service, connection: Connection): Lines {
  const { metadata, spec } = service;
  const slices = connection.server.store
    .of('EndpointSlice')
    .matching(metadata.namespace, { matchLabels: { 'kubernetes.io/service-name': metadata.name } });
  return [
    heading(service, connection),
    fields({
      Selector: selectorText({ matchLabels: spec.selector }),
      Type: spec.type,
      'IP Family Policy': spec.ipFamilyPolicy,
      'IP Families': spec.ipFamilies?.join(',') ?? NONE,
      IP: spec.clusterIP ?? '',
      IPs: spec.clusterIPs?.join(',') ?? NONE,
      'External IPs': spec.externalIPs?.join(','),
      'External Name': spec.externalName,
    }),
    spec.ports?.map((port) => {
      const { name = UNSET, protocol, nodePort } = port;
      return fields({
        Port: `${name}\t${port.port}/${protocol}`,
        TargetPort: `${port.targetPort}/${protocol}`,
        NodePort: nodePort && `${name}\t${nodePort}/${protocol}`,
        Endpoints: slices.length > 0 ? firstFew(slices.flatMap((slice) => readyAddresses(slice, port))) : NONE,
      });
    }),
    fields({
      'Session Affinity': spec.sessionAffinity,
      'External Traffic Policy': spec.externalTrafficPolicy,
      'Internal Traffic Policy': spec.internalTrafficPolicy,
    }),
  ];
}

function readyAddresses({ ports, endpoints }: EndpointSlice, { name = '' }: ServicePort): string[] {
  const target = ports?.find((port) => (port.name ?? '') === name);
  const ready = endpoints?.filter(({ conditions }) => conditions.ready !== false) ?? [];
  return target ? ready.map(({ addresses }) => `${addresses[0]}:${target.port}`) : [];
}

const portGrid = (ports: EndpointPort[]): Lines =>
  grid(
    ['Name', 'Port', 'Protocol'],
    ports.map(({ name, port, protocol }) => [name || UNSET, port ?? UNSET, protocol]),
  );
