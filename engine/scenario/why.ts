import type { Connection } from '../client/connection.ts';
import type { Moment } from '../history/moment.ts';
import type { Program } from '../shell/program.ts';
import { program } from './faults.ts';

export const whyProgram = (_live: Connection, _moment: () => Moment): Program => program(() => '');
