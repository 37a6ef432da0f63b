import type { Plugin } from '../../config/flags.ts';
import { Discovery } from '../../model/discovery.ts';
import type { ApiError } from '../../model/errors.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store.ts';

/** What an admission plugin can use. */
export interface Admission extends Context {
  readonly store: Store;
  readonly discovery: Discovery;
  /** The refusal of this request, to be thrown. */
  readonly forbidden: (why: string) => ApiError;
}

export const isEnabled = (plugin: Plugin, { flags }: Admission): boolean =>
  !flags.apiServer['disable-admission-plugins'].includes(plugin);
