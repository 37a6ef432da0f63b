import { awk } from './awk.ts';
import { builtIns } from './built-ins.ts';
import { fileUtilities } from './files.ts';
import { filters } from './filters.ts';
import { grep } from './grep.ts';
import { launchers } from './launchers.ts';
import { printers } from './print.ts';
import { sed } from './sed.ts';
import { signalUtilities } from './signals.ts';
import { sort } from './sort.ts';
import { tests } from './test.ts';
import { timeUtilities } from './time.ts';
import type { Utility } from './utility.ts';

const GROUPS = [builtIns, fileUtilities, filters, launchers, printers, signalUtilities, tests, timeUtilities];
const UTILITIES = new Map([{ awk, grep, sed, sort }, ...GROUPS].flatMap((group) => Object.entries<Utility>(group)));

export function findUtility(name: string): Utility | undefined {
  return UTILITIES.get(name) ?? UTILITIES.get(name.replace(/^(\/usr)?(\/local)?\/s?bin\//, ''));
}
