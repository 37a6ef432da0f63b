import type { Task } from '../../kernel/task.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { isKind } from '../../model/meta.ts';
import { isFinished } from '../../model/pods.ts';
import { awaitsLoadBalancer } from '../../model/services.ts';
import type { ApiObject } from '../../model/types/index.ts';
import type { Call, Command } from '../command.ts';
import { Failure, UsageError } from '../errors.ts';
import {
  ALL_NAMESPACES,
  FILENAME,
  IGNORE_NOT_FOUND,
  list,
  QUERY_FLAGS,
  TEMPLATE,
  text,
  toggle,
  SHOW_MANAGED_FIELDS,
} from '../flags.ts';
import { customColumns, sortedBy } from '../printers/columns.ts';
import { listOf, objectPrinter, printedKind } from '../printers/index.ts';
import { bareRow, type Cells, cellsOf, type Row, rowsOf, TablePrinter } from '../printers/table.ts';
import { toJson } from '../printers/text.ts';
import { fetch, fetchTable, gather, type Query, subresourceOf } from '../resolve.ts';
import { CHUNK_SIZE, follow, missingType, NO_HEADERS, queriesToRead, sayNoneFound, WATCH } from './reading.ts';

const OUTPUT = text(
  'output o',
  'How to print: wide, json, yaml, name, jsonpath=…, go-template=… or custom-columns=SPEC.',
);
const WATCH_ONLY = toggle('watch-only', 'Print each change, without listing first.');
const WATCH_EVENTS = toggle('output-watch-events', 'Say of each change whether it adds, modifies or deletes.');
const SORT_BY = text('sort-by', 'Sort by a field, such as .metadata.name.');
const SHOW_LABELS = toggle('show-labels', 'Add a column with all labels.');
const LABEL_COLUMNS = list('label-columns L', 'Add a column for each of these labels.');
const SHOW_KIND = toggle('show-kind', 'Put the kind before each name.');
const SHOW_ALL = toggle('show-all a', 'On old releases, list finished pods too.');
const SUBRESOURCE = text('subresource', 'Show the status or the scale of the objects.');
const ALLOW_MISSING = toggle('allow-missing-template-keys', 'Let a template name a field that is absent.', true);
const PRINT_FLAGS = [OUTPUT, NO_HEADERS, SORT_BY, SHOW_LABELS, LABEL_COLUMNS, SHOW_KIND, SHOW_ALL, ALLOW_MISSING];

const NO_CLOUD =
  'There is no cloud, so a LoadBalancer stays <pending>. The step `minikube tunnel &` gives it an address.';
const NO_EXTERNAL_IP = 'There is no cloud, so a node has no ExternalIP. Steps reach it at its InternalIP.';

export const get: Command = {
  summary: 'List objects, or print them whole.',
  usage: '(TYPE[,TYPE…] [NAME…] | TYPE/NAME…)',
  flags: [
    SHOW_MANAGED_FIELDS,
    ...QUERY_FLAGS,
    ...PRINT_FLAGS,
    TEMPLATE,
    IGNORE_NOT_FOUND,
    CHUNK_SIZE,
    SUBRESOURCE,
    WATCH,
    WATCH_ONLY,
    WATCH_EVENTS,
  ],
  unmodelled: 'raw server-print',
  takes: 'any',
  readOnly: true,
  *run(call) {
    checkFlags(call);
    const subresource = subresourceOf(call.get(SUBRESOURCE));
    const queries = (yield* queriesToRead(call)).map((query) => ({ ...query, subresource }));
    const output = call.get(OUTPUT);
    const isTable = wantsTable(call) || output.startsWith('custom-columns');
    const isWatch = call.get(WATCH) || call.get(WATCH_ONLY);
    if (isWatch) yield* watch(call, queries, isTable ? rowPrinter(call) : changePrinter(call));
    else yield* (isTable ? printTables : printWhole)(call, queries);
  },
};

function checkFlags(call: Call): void {
  const output = call.get(OUTPUT);
  if (call.args.length + call.get(FILENAME).length === 0) {
    call.warn(`${missingType('get')}\n`);
    throw new UsageError(
      'Required resource not specified.\nUse "kubectl explain <resource>" for a detailed description of that resource (e.g. kubectl explain pods).',
    );
  }
  if (call.given(SHOW_ALL) && call.release.has('showAllRemoved')) {
    throw new Failure("unknown flag: --show-all\nSee 'kubectl get --help' for usage.");
  }
  if (call.get(SHOW_LABELS) && output && output !== 'wide') {
    throw new Failure(`--show-labels option cannot be used with ${output} printer`);
  }
  if (call.get(WATCH_EVENTS) && !call.get(WATCH) && !call.get(WATCH_ONLY)) {
    throw new Failure('--output-watch-events option can only be used with --watch or --watch-only');
  }
}

/** The server lays out only the standard tables. */
const wantsTable = (call: Call): boolean => ['', 'wide'].includes(call.get(OUTPUT));

const fetchRows = (call: Call, queries: Query[]): Task<Row[]> => gather(call, queries, (query) => rowsFor(call, query));

function* rowsFor(call: Call, query: Query): Task<Row[]> {
  return wantsTable(call) ? rowsOf(yield* fetchTable(call, query)) : (yield* fetch(call, query)).map(bareRow);
}

function* printTables(call: Call, queries: Query[]): Task {
  const custom = customColumns(call, call.get(OUTPUT));
  const rows = yield* fetchRows(call, queries);
  const table = (): TablePrinter => new TablePrinter(call.connection, !call.get(NO_HEADERS));
  if (custom) return call.io.out(table().print(sorted(call, rows).map(custom.cellsOf), custom.headings));
  const withKind = call.get(SHOW_KIND) || spansKinds(queries);
  const hidesFinished = !call.release.has('finishedPodsListed') && !call.get(SHOW_ALL) && !queries[0]?.name;
  const shown = hidesFinished ? rows.filter(({ object }) => !(isKind(object, 'Pod') && isFinished(object))) : rows;
  const tables = runsOfOneKind(shown)
    .map((run) => (call.get(SORT_BY) ? (sortedBy(call.get(SORT_BY), run) ?? []) : run))
    .map((run) => table().print(run.map(standardCells(call, withKind))))
    .filter(Boolean);
  if (tables.length === 0) sayNoneFound(call, queries);
  else call.io.out(tables.join(call.get(NO_HEADERS) ? '' : '\n'));
}

const spansKinds = (queries: Query[]): boolean => new Set(queries.map(({ resource }) => resource.groupKind)).size > 1;

function runsOfOneKind(rows: Row[]): Row[][] {
  const kinds = rows.map(({ object }) => groupKindOf(object));
  const runs: Row[][] = [];
  for (const [index, row] of rows.entries()) {
    if (kinds[index] !== kinds[index - 1]) runs.push([]);
    runs.at(-1)?.push(row);
  }
  return runs;
}

function standardCells(call: Call, withKind: boolean): (row: Row) => Cells {
  const options = {
    wide: call.get(OUTPUT) === 'wide',
    showLabels: call.get(SHOW_LABELS),
    labelColumns: call.get(LABEL_COLUMNS),
    withNamespace: call.get(ALL_NAMESPACES),
  };
  return (row) => cellsOf(row, options, withKind ? `${printedKind(row.object, call.release)}/` : '');
}

function* printWhole(call: Call, queries: Query[]): Task {
  const print = wholePrinter(call);
  const items = sorted(call, yield* fetchRows(call, queries)).map(({ object }) => object);
  const wouldShowIt = /^(yaml|json)$|ExternalIP/.test(call.get(OUTPUT) + call.get(TEMPLATE));
  if (wouldShowIt && items.some(lacksExternalIP)) call.connection.journal.notice(NO_EXTERNAL_IP);
  const isSingle = queries.length === 1 && queries[0]?.name !== undefined;
  if (isSingle || call.get(OUTPUT) === 'name') call.io.out(items.map(print).join(''));
  else if (items.length > 0 || !call.get(IGNORE_NOT_FOUND)) call.io.out(print(listOf(items)));
}

const lacksExternalIP = (object: ApiObject): boolean =>
  isKind(object, 'Node') && !object.status.addresses?.some(({ type }) => type === 'ExternalIP');

const wholePrinter = (call: Call) =>
  objectPrinter(call, call.get(OUTPUT), {
    others: 'custom-columns custom-columns-file wide',
    allowMissingKeys: call.get(ALLOW_MISSING),
  });

function sorted(call: Call, rows: Row[]): Row[] {
  const field = call.get(SORT_BY);
  const inOrder = field ? sortedBy(field, rows) : rows;
  if (!inOrder) throw new Failure(`couldn't find any field with path "{${field}}" in the list of objects`);
  return inOrder;
}

type WatchPrinter = (rows: Row[], type: string) => string;

function* watch(call: Call, queries: Query[], print: WatchPrinter): Task {
  const [query] = queries;
  if (spansKinds(queries)) throw new Failure('you may only specify a single resource type');
  if (!query || queries.length > 1) {
    throw new Failure(
      'watch is only supported on individual resources and resource collections - more than 1 resource was found',
    );
  }
  if (call.get(SORT_BY)) {
    call.warn(
      call.get(WATCH_ONLY)
        ? 'warning: --watch-only requested, --sort-by will be ignored'
        : 'warning: --watch requested, --sort-by will be ignored for watch events received',
    );
  }
  const rows = yield* fetchRows(call, queries);
  if (call.exitCode !== 0) return;
  if (rows.some(({ object }) => awaitsLoadBalancer(object))) call.connection.journal.notice(NO_CLOUD);
  if (!call.get(WATCH_ONLY)) call.io.out(print(sorted(call, rows), 'ADDED'));
  yield* follow(
    call,
    query,
    ({ type, object, table }) => call.io.out(print(table ? rowsOf(table) : [bareRow(object)], type)),
    wantsTable(call),
  );
}

function rowPrinter(call: Call): WatchPrinter {
  const table = new TablePrinter(call.connection, !call.get(NO_HEADERS));
  const cells = customColumns(call, call.get(OUTPUT))?.cellsOf ?? standardCells(call, call.get(SHOW_KIND));
  return (rows, type) => {
    const lead: Cells = call.get(WATCH_EVENTS) ? [['EVENT', type.padEnd('MODIFIED'.length)]] : [];
    return table.print(rows.map((row) => [...lead, ...cells(row)]));
  };
}

function changePrinter(call: Call): WatchPrinter {
  const print = wholePrinter(call);
  const printEvent = (object: ApiObject, type: string): string => {
    if (call.get(OUTPUT) === 'json') return `{"type":"${type}","object":${toJson(object)}}\n`;
    return print(call.get(OUTPUT) === 'name' ? object : { type, object });
  };
  return (rows, type) =>
    rows.map(({ object }) => (call.get(WATCH_EVENTS) ? printEvent(object, type) : print(object))).join('');
}
