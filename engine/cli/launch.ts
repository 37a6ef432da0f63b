#!/usr/bin/env node
// Compiling the engine is a large part of a short run. So the build saves V8's compiled code, and this starts from it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** Set by the build. With `bytecode`, the run leaves no record of which functions grew hot. */
const saving = process.env.KUBESIM_SAVE_CODE;

/** The exports of the build's own scripts. */
const loaded = new Map<string, object>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  if (loaded.has(name)) return loaded.get(name);
  // Without a prototype it starts as a hash table, and its hundreds of names make no hidden class each.
  const exports: object = Object.create(null);
  loaded.set(name, exports);
  const filename = __dirname + name.slice(1);
  const cache = `${filename}.cache`;
  if (saving === 'bytecode') setBaselineCompiler(true);
  // The build writes only ASCII, which needs no decoding. V8 passes over a cache that another version of it has made.
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  if (saving === 'bytecode') setBaselineCompiler(false);
  if (saving)
    process.on('exit', () => {
      setBaselineCompiler(true);
      writeFileSync(cache, script.createCachedData());
    });
  script.runInThisContext()(load, exports, filename);
  return exports;
}

/** It must be on whenever a cache is read or written, as V8 passes over one that was made with other flags. */
function setBaselineCompiler(isOn: boolean): void {
  const v8: typeof import('node:v8') = require('node:v8');
  v8.setFlagsFromString(isOn ? '--sparkplug' : '--no-sparkplug');
}

load('./main.cjs');
