import { isEqual } from '../../api/json.ts';
import type { Endpoint, EndpointPort, EndpointSlice } from '../../api/types/index.ts';

const MAX_ENDPOINTS_PER_SLICE = 100;

/** What one slice should hold. It has no `slice` if it is a new one. */
export interface Contents {
  slice?: EndpointSlice;
  ports: EndpointPort[];
  endpoints: Endpoint[];
}

/** Spreads endpoints with the same ports over slices so that few slices are written, even if that leaves gaps. */
export function pack(slices: EndpointSlice[], ports: EndpointPort[], wanted: Endpoint[]): Contents[] {
  const unplaced = new Map(wanted.map((endpoint) => [endpoint.targetRef?.uid, endpoint]));
  const changed: Contents[] = [];
  const unchanged: Contents[] = [];
  for (const slice of slices) {
    const endpoints = (slice.endpoints ?? []).flatMap((old) => {
      const endpoint = unplaced.get(old.targetRef?.uid);
      unplaced.delete(old.targetRef?.uid);
      return endpoint ? [isEqual(old, endpoint) ? old : endpoint] : [];
    });
    (isEqual(endpoints, slice.endpoints) ? unchanged : changed).push({ slice, ports, endpoints });
  }

  const rest = [...unplaced.values()];
  const roomIn = ({ endpoints }: Contents): number => MAX_ENDPOINTS_PER_SLICE - endpoints.length;
  const fullestFirst = (a: Contents, b: Contents): number => roomIn(a) - roomIn(b);
  const fill = (contents: Contents): unknown => contents.endpoints.push(...rest.splice(0, roomIn(contents)));
  changed.toSorted(fullestFirst).forEach(fill);
  while (rest.length > 0) {
    const fitting = unchanged.toSorted(fullestFirst).find((contents) => roomIn(contents) >= rest.length);
    const contents = fitting ?? { ports, endpoints: [] };
    if (!fitting) changed.push(contents);
    fill(contents);
  }
  return [...unchanged, ...changed].filter(({ endpoints }) => endpoints.length > 0);
}
