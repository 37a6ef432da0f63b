import { awk } from './awk.ts';
import { base64 } from './base64.ts';
import { builtIns } from './built-ins.ts';
import { fileUtilities } from './files.ts';
import { filters } from './filters.ts';
import { grep } from './grep.ts';
import { launchers } from './launchers.ts';
import { printers } from './print.ts';
import { sed } from './sed.ts';
import { signalUtilities } from './signals.ts';
import { tests } from './test.ts';
import { timeUtilities } from './time.ts';
import type { Utility } from './utility.ts';

const UTILITIES = new Map(
  [
    { awk, base64, grep, sed },
    builtIns,
    fileUtilities,
    filters,
    launchers,
    printers,
    signalUtilities,
    tests,
    timeUtilities,
  ].flatMap((group): [string, Utility][] => Object.entries(group)),
);

export function findUtility(name: string): Utility | undefined {
  return UTILITIES.get(name) ?? UTILITIES.get(name.replace(/^(\/usr)?(\/local)?\/s?bin\//, ''));
}
