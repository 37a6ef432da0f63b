import { withMeta } from '../../api/meta.ts';
import type { ApiObject } from '../../api/types/index.ts';
import { type Entry, isChange } from '../../history/entries.ts';
import { toYaml } from '../../kubectl/printers/yaml.ts';
import { type EntryLine, lineOf } from '../entry-line.ts';
import type { Session } from '../session.ts';

/** Besides the step and the change itself. */
const MOST_DECISIVE = 4;
/** Of each run of lesser links, the latest so many are sent. */
const MOST_FOLDED = 40;
const MOST_YAML = 100_000;

/** A decisive link, with the lesser ones that lie between it and the decisive link before. */
interface Link {
  line: EntryLine;
  between: EntryLine[];
  /** How many lie between, sent or not. */
  count: number;
}

/** Why an entry came about: the chain of its causes, earliest first. Undefined if the journal does not hold it. */
export function causes({ journal, revision }: Session, id: number) {
  const last = journal.entry(id);
  if (!last) return undefined;
  let link: Link = { line: lineOf(last, journal.startTime), between: [], count: 0 };
  const links = [link];
  const seen = new Set([roleOf(link.line)]);
  let first = last;
  for (let entry = journal.entry(last.cause); entry; entry = journal.entry(entry.cause)) {
    first = entry;
    const line = lineOf(entry, journal.startTime);
    // A rollout or a crash loop goes round many times, and its last round tells it all.
    const isNew = !seen.has(roleOf(line)) && line.weight !== 'routine' && entry.actor !== 'kubectl';
    if (!journal.entry(entry.cause) || (isNew && links.length <= MOST_DECISIVE)) {
      seen.add(roleOf(line));
      links.unshift((link = { line, between: [], count: 0 }));
    } else if (link.count++ < MOST_FOLDED) {
      link.between.unshift(line);
    }
  }
  const origin = first.type === 'step' ? 'step' : first.cause === 0 ? 'cluster' : 'folded';
  return { links, origin, versions: versionsOf(last), revision } as const;
}

/** Entries are numbered anew whenever this changes. */
export const historyRevision = ({ revision }: Session): number => revision;

const roleOf = ({ actor, deed, target }: EntryLine): string => `${actor.split('/')[0]} ${deed} ${target?.kind}`;

function versionsOf(entry: Entry): { before: string; after: string } | undefined {
  if (!isChange(entry) || entry.object.kind === 'Event') return undefined;
  const print = (object: ApiObject | undefined): string =>
    object ? toYaml(withMeta(object, { resourceVersion: undefined })).slice(0, MOST_YAML) : '';
  return entry.type === 'DELETED'
    ? { before: print(entry.object), after: '' }
    : { before: print(entry.previous), after: print(entry.object) };
}
