import type { Index } from '../../model/collection.ts';
import { controllerOf, type Target, targetOf } from '../../model/meta.ts';
import { CREATED_BY, REVISION } from '../../model/templates.ts';
import type { ApiObject } from '../../model/types/index.ts';
import type { Session } from '../session.ts';
import { tidy, toText } from './tidy.ts';

const KINDS = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicationController',
  'CronJob',
  'Job',
  'ReplicaSet',
  'Pod',
];
const MOST_CHOICES = 300;

/** The releases before owner references tell a controller's work by its annotations, or by a generated name. */
const byMaker: Index<ApiObject> = (object) => {
  const mark = object.metadata.annotations?.[object.kind === 'ReplicaSet' ? REVISION : CREATED_BY];
  const isGenerated = object.kind === 'Pod' && object.metadata.generateName;
  return (controllerOf(object) ?? mark) || isGenerated ? undefined : 'person';
};

export const isWorkload = ({ kind }: { kind: string }): boolean => KINDS.includes(kind);

/** The workloads that people made, rather than controllers. */
export function workloadChoices(session: Session): Target[] {
  const { objects } = session.moment();
  return KINDS.flatMap((kind) => objects.of(kind).by(byMaker, 'person').slice(0, MOST_CHOICES))
    .slice(0, MOST_CHOICES)
    .map(targetOf);
}

const texts = new WeakMap<ApiObject, string>();

/** An object as the editor shows it, or null if it does not exist at the cursor. */
export function editableText(session: Session, { kind, key }: Target): string | null {
  const object = session.moment().objects.of(kind).get(key);
  if (!object) return null;
  const text = texts.get(object) ?? toText(tidy(object, session.simulation.connection.release));
  texts.set(object, text);
  return text;
}
