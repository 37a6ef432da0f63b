// The lines that describe an object's metadata, which most kinds share.
import { since, type Viewer } from '../../model/cells.ts';
import { controllerOf } from '../../model/meta.ts';
import { LAST_APPLIED } from '../../model/templates.ts';
import type { ApiObject, ObjectMeta } from '../../model/types/index.ts';
import { sortedEntries } from '../../util/json.ts';
import { fields, type Lines, pairs } from './lines.ts';

export const identity = ({ metadata }: ApiObject): Lines =>
  fields({ Name: metadata.name, Namespace: metadata.namespace });

export const labelling = ({ metadata }: ApiObject, { release }: Viewer): Lines =>
  fields({
    Labels: pairs(metadata.labels),
    Annotations: release.has('describeShowsTemplate') ? annotationsOf(metadata) : undefined,
  });

export const heading = (object: ApiObject, viewer: Viewer): Lines => [identity(object), labelling(object, viewer)];

const ANNOTATION_WIDTH = 140;

export function annotationsOf({ annotations }: Partial<ObjectMeta>): string[] {
  const shorten = (line: string): string =>
    line.length > ANNOTATION_WIDTH - 2 ? `${line.slice(0, ANNOTATION_WIDTH - 2)}...` : line;
  return sortedEntries(annotations).flatMap(([key, whole]) => {
    if (key === LAST_APPLIED) return [];
    const value = whole.replace(/\n$/, '');
    if (key.length + value.length + 2 <= ANNOTATION_WIDTH && !value.includes('\n')) return `${key}: ${value}`;
    return [`${key}:`, ...value.split('\n').map((line) => `  ${shorten(line)}`)];
  });
}

export function controlledBy(object: ApiObject): Lines {
  const owner = controllerOf(object);
  return owner && `Controlled By:\t${owner.kind}/${owner.name}`;
}

export const terminating = ({ metadata: { deletionTimestamp } }: ApiObject, viewer: Viewer): string | undefined =>
  deletionTimestamp && `Terminating (lasts ${since(deletionTimestamp, viewer)})`;
