import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as base } from '@playwright/test';
import sirv from 'sirv';
import { BUILT } from './dashboard.ts';

const PATH = '/deep/er/';

/** Gives a test `site`: the built site under a sub-path, as a static host serves it, and what was asked for in vain. */
export const test = base.extend<{ site: { url: string; missing: string[] } }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async site({}, provide) {
    const files = sirv(`${BUILT}/web`);
    const missing: string[] = [];
    const server = createServer((request, response) => {
      const { url = '' } = request;
      const refuse = () => {
        missing.push(url);
        response.writeHead(404).end();
      };
      request.url = url.slice(PATH.length - 1);
      if (url.startsWith(PATH)) files(request, response, refuse);
      else refuse();
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await provide({ url: `http://127.0.0.1:${server.address().port}${PATH}`, missing });
    server.close().closeAllConnections();
  },
});
