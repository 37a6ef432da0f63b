// Finds the browsers for the tests. Run as a program, it installs those that are missing.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const FIREFOX_ON_MAC = '/Applications/Firefox.app/Contents/MacOS/firefox';

const onPath = (names) =>
  names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));

export const findBrowser = () =>
  process.env.CHROMIUM_PATH || [...onPath(CHROMIUM_NAMES), chromium.executablePath()].find((path) => existsSync(path));

export const findFirefox = () =>
  process.env.FIREFOX_PATH || [...onPath(['firefox-esr', 'firefox']), FIREFOX_ON_MAC].find((path) => existsSync(path));

/** Debian's package comes first, as it brings the libraries that a browser needs, which a bare machine lacks. */
function ensure(name, find, debianPackage, ...installers) {
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    installers.unshift(`apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${debianPackage}`);
  }
  for (const command of installers) if (!find()) spawnSync(command, { shell: true, stdio: 'inherit' });
  if (find()) return;
  console.error(`No ${name} could be found or installed. Put one on PATH, or name it in ${name.toUpperCase()}_PATH.`);
  process.exitCode = 1;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  ensure('Chromium', findBrowser, 'chromium', 'npx playwright install --no-shell chromium');
  ensure('Firefox', findFirefox, 'firefox-esr');
}
