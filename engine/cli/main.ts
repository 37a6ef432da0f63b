import { isMainThread } from 'node:worker_threads';
import { InputError } from '../manifests/input-error.ts';
import { perform } from './commands.ts';
import { serveTrials } from './sweep.ts';
import { printError } from './terminal.ts';

async function main(): Promise<void> {
  // A reader that has had enough, such as `head`, is no error.
  process.stdout.on('error', () => process.exit());
  try {
    process.exitCode = await perform(process.argv.slice(2));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    printError(error.message);
    process.exitCode = 2;
  }
}

if (isMainThread) void main();
else serveTrials();
