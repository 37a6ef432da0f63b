#!/usr/bin/env node
import { isMainThread } from 'node:worker_threads';
import { InputError } from '../manifests/input-error.ts';
import { perform } from './commands.ts';
import { printError } from './terminal.ts';
import { serveTrials } from './sweep.ts';

// A reader that has had enough, such as `head`, is no error.
process.stdout.on('error', () => process.exit());

try {
  if (isMainThread) process.exitCode = await perform(process.argv.slice(2));
  else serveTrials();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  printError(error.message);
  process.exitCode = 2;
}
