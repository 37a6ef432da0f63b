import type { Manager } from '../../client/api.ts';
import { VolumeBinder } from './binder.ts';
import { startStorageProtection } from './protection.ts';

export function startVolumeControllers(manager: Manager): void {
  new VolumeBinder(manager).start();
  startStorageProtection(manager);
}
