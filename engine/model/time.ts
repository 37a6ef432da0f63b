import { remembering } from '../util/memoize.ts';
import type { Timestamp } from './types/index.ts';

/** The API keeps whole seconds only, which shifts every deadline that is computed from a timestamp. */
export const timestamp = (time: number): Timestamp => format(Math.floor(time / 1000));

/** Milliseconds since 1970. An absent timestamp is 0, so it sorts first. */
export const timeOf = (stamp: Timestamp | null | undefined): number => (stamp ? parse(stamp) : 0);

const format = remembering((second: number) => `${new Date(second * 1000).toISOString().slice(0, -5)}Z`);
const parse = remembering((stamp: Timestamp) => Date.parse(stamp));
