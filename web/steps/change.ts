import type { ViewParams } from '../../engine/dashboard/index.ts';
import { ask, engine } from '../engine.ts';

/** Changes the steps and replays the run. Gives what is wrong with the change, if it is refused. */
export async function changeSteps(change: ViewParams<'changedSteps'>): Promise<string | undefined> {
  const { error } = await engine.edit(await ask('changedSteps', change));
  return error?.replace(/^steps\[\d+\]\.(\w+)/, '"$1"').replace(/^steps\[\d+\]/, 'A step');
}
