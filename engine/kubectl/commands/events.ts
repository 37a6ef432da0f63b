import { eventInterval, occurrences } from '../../model/cells.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { isKind } from '../../model/meta.ts';
import { timeOf } from '../../model/time.ts';
import type { ApiObject, Event } from '../../model/types/index.ts';
import type { Call, Command } from '../command.ts';
import { Failure } from '../errors.ts';
import { ALL_NAMESPACES, list, OUTPUT, text } from '../flags.ts';
import { objectPrinter } from '../printers/index.ts';
import { type Cells, TablePrinter } from '../printers/table.ts';
import { fetch, resourceOf } from '../resolve.ts';
import { CHUNK_SIZE, follow, NO_HEADERS, WATCH } from './reading.ts';

const FOR = text('for', 'Keep to the events of one object, such as pod/web.');
const TYPES = list('types', 'Keep to events of these types: Normal, Warning.');

export const events: Command = {
  summary: 'List events, the latest last.',
  flags: [ALL_NAMESPACES, FOR, TYPES, OUTPUT, NO_HEADERS, WATCH, CHUNK_SIZE],
  unmodelled: 'allow-missing-template-keys show-managed-fields template',
  readOnly: true,
  *run(call) {
    if (!call.release.has('eventsCommand')) throw new Failure('unknown command "events" for "kubectl"');
    const namespace = call.get(ALL_NAMESPACES) ? undefined : call.namespace;
    const query = { resource: resourceOf(call, 'events'), namespace };
    const isWanted = filterOf(call);
    const print = printerOf(call);
    const lastSeen = (event: Event): number => timeOf(occurrences(event, call.connection).last);
    const listed = (yield* fetch(call, query)).filter(isWanted).toSorted((a, b) => lastSeen(a) - lastSeen(b));
    if (listed.length > 0) call.io.out(print(listed));
    else call.warn(`No events found${namespace ? ` in ${namespace} namespace` : ''}.`);
    if (!call.get(WATCH)) return;
    yield* follow(call, query, ({ object, type }) => {
      if (type !== 'DELETED' && isWanted(object)) call.io.out(print([object]));
    });
  },
};

function filterOf(call: Call): (object: ApiObject) => object is Event {
  const types = call.get(TYPES).map((type) => type.toLowerCase());
  if (types.some((type) => type !== 'normal' && type !== 'warning')) {
    throw new Failure('valid --types are Normal or Warning');
  }
  const [typed, name] = call.get(FOR).split('/');
  if (typed && !name) throw new Failure('--for must be in resource/name form');
  const kind = typed && resourceOf(call, typed).groupKind;
  return (event): event is Event =>
    isKind(event, 'Event') &&
    (types.length === 0 || types.includes(event.type.toLowerCase())) &&
    (!kind || (groupKindOf(event.involvedObject) === kind && event.involvedObject.name === name));
}

function printerOf(call: Call): (items: Event[]) => string {
  const output = call.get(OUTPUT);
  if (!output) {
    const table = new TablePrinter(call.connection, !call.get(NO_HEADERS));
    return (items) => table.print(items.map((event) => cellsOf(call, event)));
  }
  const print = objectPrinter(call, output);
  if (call.get(WATCH) || output === 'name') return (items) => items.map(print).join('');
  return (items) => print({ apiVersion: 'v1', kind: 'EventList', items, metadata: {} });
}

const cellsOf = (call: Call, event: Event): Cells =>
  Object.entries({
    ...(call.get(ALL_NAMESPACES) && { NAMESPACE: event.metadata.namespace ?? '' }),
    'LAST SEEN': eventInterval(event, call.connection),
    TYPE: event.type,
    REASON: event.reason,
    OBJECT: `${event.involvedObject.kind}/${event.involvedObject.name}`,
    MESSAGE: event.message.trim(),
  });
