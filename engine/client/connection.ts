import type { Context } from '../api/context.ts';
import type { ApiServer } from '../api/server.ts';

/** What a component is started with. */
export interface Connection extends Context {
  readonly server: ApiServer;
  /** Set for a component whose network can fail. */
  readonly network?: { readonly connected: boolean };
}
