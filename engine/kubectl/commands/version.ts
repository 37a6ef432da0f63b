import type { Command } from '../command.ts';
import { Failure, UsageError } from '../errors.ts';
import { text, toggle } from '../flags.ts';
import { toJson } from '../printers/text.ts';
import { toYaml } from '../printers/yaml.ts';

const CLIENT = toggle('client', "Print only the client's version.");
const OUTPUT = text('output o', 'json or yaml.');

/** The version that is built into kubectl 1.34. */
const KUSTOMIZE = 'v5.7.1';

export const version: Command = {
  summary: 'Print the release that is simulated.',
  flags: [CLIENT, OUTPUT],
  readOnly: true,
  *run(call) {
    if (call.args.length > 0) throw new UsageError(`extra arguments: [${call.args.join(' ')}]`);
    const [major, minor] = call.release.name.split('.');
    const info = { major, minor, gitVersion: `v${call.release.name}.0` };
    if (!call.get(CLIENT)) yield* call.client.list('Namespace');
    const serverVersion = call.get(CLIENT) ? undefined : info;
    const output = call.get(OUTPUT);
    if (output === 'json') return call.print(toJson({ clientVersion: info, serverVersion }, 2));
    if (output === 'yaml') return call.print(toYaml({ clientVersion: info, serverVersion }));
    if (output) throw new Failure("--output must be 'yaml' or 'json'");
    call.print(`Client Version: ${info.gitVersion}`);
    if (call.release.has('kustomizeVersion')) call.print(`Kustomize Version: ${KUSTOMIZE}`);
    if (serverVersion) call.print(`Server Version: ${info.gitVersion}`);
  },
};
