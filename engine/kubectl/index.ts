import type { Connection } from '../client/connection.ts';
import type { Program } from '../shell/program.ts';

export const kubectl = (_connection: Connection): Program =>
  function* () {
    return 1;
  };
