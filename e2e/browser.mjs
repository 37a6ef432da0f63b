// Finds a Chromium for the tests. Run as a program, it installs one if there is none.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export function findBrowser() {
  const onPath = NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));
  return process.env.CHROMIUM_PATH || [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const installers = ['npx playwright install --no-shell chromium'];
  // Debian's package brings the libraries that a browser needs, which a bare machine lacks.
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    installers.unshift('apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium');
  }
  for (const command of installers) if (!findBrowser()) spawnSync(command, { shell: true, stdio: 'inherit' });
  if (!findBrowser()) {
    console.error('No Chromium could be found or installed. Put one on PATH, or name it in CHROMIUM_PATH.');
    process.exit(1);
  }
}
