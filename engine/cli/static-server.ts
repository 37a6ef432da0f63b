import { createServer } from 'node:http';
import sirv from 'sirv';

/** Gives the port, or undefined if it cannot be had. */
export function listen(folder: string, port: number): Promise<number | undefined> {
  // sirv lists the folder once and serves nothing that is not on that list.
  const files = sirv(folder, {
    etag: true,
    setHeaders: (response) => response.setHeader('X-Content-Type-Options', 'nosniff'),
  });
  const server = createServer((request, response) => files(request, response));
  return new Promise((resolve) => {
    server.once('error', () => resolve(undefined));
    server.listen(port, '127.0.0.1', () => {
      const address = server.address();
      resolve(typeof address === 'object' ? address?.port : undefined);
    });
  });
}
