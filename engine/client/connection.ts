import type { Context } from '../apiserver/context.ts';
import type { ApiServer } from '../apiserver/server.ts';

export type { Context };

/** What a client is made from. Components never see it: they have an `Api`. */
export interface Connection extends Context {
  readonly server: ApiServer;
  /** Set for a component whose network can fail. */
  readonly network?: { readonly connected: boolean };
}
