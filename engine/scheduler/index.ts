import type { Connection } from '../client/connection.ts';

export function startScheduler(_connection: Connection): void {}
