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

/** All else that people made: Services, budgets, ConfigMaps and so on. */
export function otherChoices(session: Session): Target[] {
  const { objects } = session.moment();
  return session.handmade
    .all()
    .filter((target) => !isWorkload(target) && objects.of(target.kind).get(target.key))
    .slice(0, MOST_CHOICES);
}

const texts = new WeakMap<ApiObject, string>();

/** An object as the editor shows it, or null if it does not exist at the cursor. */
export function editableText(session: Session, { kind, key, isJson }: Target & { isJson?: boolean }): string | null {
  const object = session.moment().objects.of(kind).get(key);
  if (!object) return null;
  const { release } = session.simulation.connection;
  if (isJson) return `${JSON.stringify(tidy(object, release), undefined, 2)}\n`;
  const text = texts.get(object) ?? toText(tidy(object, release));
  texts.set(object, text);
  return text;
}
