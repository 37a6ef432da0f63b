import { COMMON } from './common.ts';
import { frequentUtilities } from './frequent.lazy.ts';
import { findOtherUtility } from './others.lazy.ts';
import type { Utility } from './utility.ts';

export function findUtility(path: string): Utility | undefined {
  // `bin/sh` works too, since most containers start in the root directory.
  const name = !path.includes('/') ? path : path.replace(/^(\/usr)?(\/local)?\/s?bin\/|^(\.\/)?bin\/(?=(ba)?sh$)/, '');
  return COMMON.get(name) ?? frequentUtilities().get(name) ?? findOtherUtility(name);
}
