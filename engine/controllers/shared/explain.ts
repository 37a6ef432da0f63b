// The wording that the workload controllers' waits share.
import type { ApiError } from '../../api/errors.ts';
import { type Target, targetOf } from '../../api/meta.ts';
import type { ApiObject } from '../../api/types/index.ts';
import type { Cure, Waiting } from '../../history/entries.ts';

const MOST_NAMED = 3;

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export const aFewOf = (objects: readonly ApiObject[]): Target[] => objects.slice(0, MOST_NAMED).map(targetOf);

/** `kubectl VERB kind/name FLAGS`, in the object's namespace. */
export function cure(label: string, verb: string, { kind, metadata }: ApiObject, flags?: string): Cure {
  const namespace = metadata.namespace === 'default' ? undefined : `-n ${metadata.namespace}`;
  const words = ['kubectl', verb, `${kind.toLowerCase()}/${metadata.name}`, flags, namespace];
  return { label, run: words.filter(Boolean).join(' ') };
}

export const patchCure = (label: string, object: ApiObject, spec: object): Cure =>
  cure(label, 'patch', object, `-p '${JSON.stringify({ spec })}'`);

/** Each attempt has a name of its own, which is left out so that the wait stays the same. */
export const podsRefused = ({ message }: ApiError): Waiting => ({
  because: `The API server refuses its pods: ${message.replace(/^pods? "[^"]*" is (forbidden|invalid): /i, '')}.`,
});

/** Any change wakes a controller. `token` must differ from that of the last time. */
export const lookAgain = (object: ApiObject, token: string | number): Cure =>
  cure('Make the controller look again', 'annotate', object, `--overwrite looked-at=${token}`);

export const onDelete = (first: ApiObject, outdated: number): Waiting => ({
  because: `Its update strategy is OnDelete, so an earlier template stays on ${count(outdated, 'pod')} until someone deletes them.`,
  cures: [cure(`Delete ${first.metadata.name}`, 'delete', first)],
});
