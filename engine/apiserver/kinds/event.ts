import { eventSource, occurrences, since, type Viewer } from '../../model/cells.ts';
import type { Event } from '../../model/types/index.ts';
import { fill } from '../defaults/fill.ts';
import { column, CORE, type Kind, NAME } from './kind.ts';

const INVOLVED = ['kind', 'namespace', 'name', 'uid', 'apiVersion', 'resourceVersion', 'fieldPath'];
const OLD = { until: 'shortEventTable' } as const;
const NEW = { since: 'shortEventTable' } as const;
const NEW_WIDE = { ...NEW, wide: true };

export const event: Kind<Event> = {
  names: { kind: 'Event', short: ['ev'] },
  ...CORE,
  expires: true,
  setDefaults: (object) =>
    object.eventTime === undefined
      ? fill(object, { firstTimestamp: null, lastTimestamp: null, eventTime: null })
      : object,
  selectable: [
    'reason',
    'reportingComponent',
    { name: 'source', read: ({ source }) => source?.component },
    'type',
    ...INVOLVED.map((field) => `involvedObject.${field}`),
  ],
  columns: [
    column('Last Seen', lastSeen, NEW),
    column('LastSeen', lastSeen, OLD),
    column('FirstSeen', firstSeen, OLD),
    column('Count', (object, viewer) => occurrences(object, viewer).count, OLD),
    column('Name', ({ involvedObject }) => involvedObject.name, OLD),
    column('Kind', ({ involvedObject }) => involvedObject.kind, OLD),
    column('Subobject', ({ involvedObject }) => involvedObject.fieldPath ?? '', OLD),
    column('Type', ({ type }) => type),
    column('Reason', ({ reason }) => reason),
    column('Object', ({ involvedObject: { kind, name } }) => `${kind.toLowerCase()}/${name}`, NEW),
    column('Subobject', ({ involvedObject }) => involvedObject.fieldPath ?? '', NEW_WIDE),
    column('Source', sourceText, OLD),
    column('Source', sourceText, NEW_WIDE),
    column('Message', ({ message }) => message.trim()),
    column('First Seen', firstSeen, NEW_WIDE),
    column('Count', (object, viewer) => occurrences(object, viewer).count, NEW_WIDE),
    { ...NAME, ...NEW_WIDE },
  ],
};

function firstSeen(object: Event, viewer: Viewer): string {
  return since(occurrences(object, viewer).first, viewer);
}

function lastSeen(object: Event, viewer: Viewer): string {
  return since(occurrences(object, viewer).last, viewer);
}

function sourceText(object: Event): string {
  return eventSource(object, object.source?.host || object.reportingInstance);
}
