// A cluster that is too large for cards: its heat map, and its lists to search.
import type { Moment } from '../../journal/moment.ts';
import { byNode } from '../../model/collection.ts';
import { isDeleting } from '../../model/meta.ts';
import { podStatus } from '../../model/pod-status.ts';
import { isFinished, isReady } from '../../model/pods.ts';
import type { Pod } from '../../model/types/index.ts';
import { drainsAt } from '../drains.ts';
import { nodeNamesAt, summarizeNode } from '../node-summary.ts';
import { summarizePod, straysAt, truthOf } from '../pod-summary.ts';
import type { Session } from '../session.ts';

export const nodeNames = (session: Session): string[] => nodeNamesAt(session.moment());

/** A word for each of `nodeNames`. */
export function nodeHeat(session: Session) {
  const moment = session.moment();
  return nodeNamesAt(moment).map((name) => heatOf(name, moment));
}

function heatOf(name: string, moment: Moment): 'down' | 'empty' | 'changing' | 'settled' {
  const node = summarizeNode(name, moment);
  if (!node.isReady || node.faults.length > 0) return 'down';
  const pods = moment.objects.of('Pod').by(byNode, name);
  if (pods.length === 0) return 'empty';
  return pods.some((pod) => isDeleting(pod) || !(isReady(pod) || isFinished(pod))) ? 'changing' : 'settled';
}

interface Search {
  query: string;
  from: number;
  count: number;
}

const READINESS = /(?<!\S)(un|not[ -]?)?ready(?!\S)/i;

/** A pod that has done its work is not ready either, but nobody is looking for it. */
const isUnready = (pod: Pod): boolean => !isReady(pod) && pod.status.phase !== 'Succeeded';

/** A window on the pods whose name, namespace, node or status holds each word of the query. It may also say `ready` or `unready`. */
export function foundPods(session: Session, { query: typed, from, count }: Search) {
  const [readiness, negation] = READINESS.exec(typed) ?? [];
  const query = typed.replace(READINESS, '');
  const moment = session.moment();
  const { release } = session.simulation.connection;
  const strays = search(
    readiness ? [] : straysAt(moment),
    query,
    ({ target, node, status, truth }) => `${target.key} ${node} ${status} ${truth}`,
  );
  const all = moment.objects.of('Pod').all();
  const pods = search(readiness ? all.filter(negation ? isUnready : isReady) : all, query, (pod) => {
    const { namespace, name } = pod.metadata;
    const node = pod.spec.nodeName ?? 'unscheduled';
    return `${namespace}/${name} ${node} ${podStatus(pod, release)} ${truthOf(pod, moment) ?? ''}`;
  });
  const shown = pods.slice(from, from + count).map((pod) => summarizePod(pod, moment, session));
  const rows = [...shown, ...strays.slice(Math.max(0, from - pods.length))].slice(0, count);
  return { total: pods.length + strays.length, from, rows };
}

export function foundNodes(session: Session, { query, from, count }: Search) {
  const moment = session.moment();
  const drains = drainsAt(session, moment);
  const all = nodeNamesAt(moment).map((name) => {
    const node = summarizeNode(name, moment);
    const { state = 'refused' } = drains.get(name) ?? {};
    return state === 'refused' ? node : { ...node, status: `${node.status}, draining` };
  });
  const nodes = search(all, query, ({ name, status, faults }) => `${name} ${status} ${faults.join(' ')}`);
  const rows = nodes
    .slice(from, from + count)
    .map((node) => ({ ...node, pods: moment.objects.of('Pod').count(byNode, node.name) }));
  return { total: nodes.length, from, rows };
}

/** A word that a space follows has to end there, so that `node-1 ` does not find node-10. */
function search<Item>(items: Item[], query: string, textOf: (item: Item) => string): Item[] {
  const words = query.toLowerCase().match(/\S+ ?/g);
  if (!words) return items;
  return items.filter((item) => {
    const text = `${textOf(item).toLowerCase()} `;
    return words.every((word) => text.includes(word));
  });
}
