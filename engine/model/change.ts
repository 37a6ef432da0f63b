import type { Key } from './meta.ts';
import type { ApiObject } from './types/index.ts';

export interface Change<T extends ApiObject = ApiObject> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  key: Key;
  object: T;
  /** The version before this change. */
  previous?: T;
}

/** Who makes a write, and why. Both go into the journal. */
export interface Author {
  actor: string;
  reason: string;
}
