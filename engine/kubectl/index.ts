import { Api } from '../client/api.ts';
import { type Connection, connectionRefused } from '../client/connection.ts';
import type { Scope } from '../kernel/scope.ts';
import { suspend, type Task } from '../kernel/task.ts';
import type { PortForwards } from '../client/port-forward.ts';
import { authorizerFor, impersonated } from '../model/rbac/authorizer.lazy.ts';
import type { Authorizer } from '../model/request.ts';
import type { Io } from '../shell/program.ts';
import { extended } from '../util/json.ts';
import { Call, type CommandLine, type Drain } from './command.ts';
import { rootFor } from './commands/index.ts';
import { errorText, Failure } from './errors.ts';
import { AS, AS_GROUP, HELP, OUTPUT } from './flags.ts';
import { helpText } from './help.ts';
import { CLUSTER_NAME, currentContext, type KubeconfigFile } from './kubeconfig.ts';
import { findCommand, parse } from './parse.ts';
import { objectPrinter } from './printers/index.ts';
import { DRY_RUN } from './writing.ts';

export { complete } from './complete.ts';

export { FIRST_KUBECONFIG, type Kubeconfig, type KubeconfigFile, kubeconfigFile, namespaceOf } from './kubeconfig.ts';

export type { Drain };

const NO_SYSTEM_PODS =
  'The control plane, the name server and kube-proxy work, but have no objects in kube-system. The Service kube-dns shows only in its tables.';

/** Gives a program for the shell. */
export function kubectl(
  connection: Connection,
  forwards?: PortForwards,
): (args: string[], io: Io, drains?: Drain[], kubeconfig?: KubeconfigFile) => Task<number> {
  const startUp = connection.random.stream('kubectl');
  return function* (args, io, drains, kubeconfig) {
    yield startUp.within(connection.latencies.kubectlStart);
    const scope = yield* suspend<Scope>((parent, resume) => resume(parent.child()));
    const words = args[0] === 'help' ? [...args.slice(1), '--help'] : args;
    try {
      const line = parse(rootFor(words), words, connection.release);
      const api = new Api(extended(connection, { scope, authorize: authorizerOf(line, connection) }));
      const call = new Call(Object.assign({}, connection, { scope, api }), io, line, drains, kubeconfig, forwards);
      yield* run(call);
      return call.exitCode;
    } catch (error) {
      io.err(`${errorText(error, findCommand(rootFor(args), args).path)}\n`);
      return 1;
    } finally {
      scope.close();
    }
  };
}

/** Without `--as`, kubectl is the administrator, who may do anything. */
function authorizerOf({ flags }: CommandLine, { server }: Connection): Authorizer | undefined {
  const [user, groups] = [AS.read(flags.get(AS) ?? []), AS_GROUP.read(flags.get(AS_GROUP) ?? [])];
  if (user) return authorizerFor((kind) => server.store.of(kind), impersonated(user, groups));
  if (groups.length > 0) throw new Failure('requesting uid, groups or user-extra without impersonating a user');
  return undefined;
}

/** Whether the command changes nothing in the cluster. `args` is without `kubectl`. */
export const isReadOnly = (args: readonly string[]): boolean =>
  findCommand(rootFor(args), args).command.readOnly ?? false;

function* run(call: Call): Task {
  const { command, path, flags } = call.line;
  if (call.get(HELP) || path === 'kubectl') return call.print(helpText(call));
  if (!command.run) {
    call.exitCode = 1;
    return call.warn(helpText(call));
  }
  for (const { name, deprecated } of flags.keys())
    if (deprecated && call.release.has(deprecated.by))
      call.warn(`Flag --${name} has been deprecated, ${deprecated.advice}`);
  const missing = (command.required ?? []).filter((flag) => !call.given(flag)).map(({ name }) => `"${name}"`);
  if (missing.length > 0) throw new Failure(`required flag(s) ${missing.join(', ')} not set`);
  // A bad format must be refused before anything is changed.
  if (!command.readOnly && call.get(OUTPUT)) call.printer = objectPrinter(call, call.get(OUTPUT));
  // Each command wraps the errors of its calls in its own words, but all print a refused connection alike.
  const isLocal =
    command.isLocal ||
    call.get(DRY_RUN) === 'client' ||
    call.line.words.some((word) => word === '--client' || word === '--client=true');
  if (!isLocal && !call.connection.api.isReachable) throw connectionRefused();
  const cluster = currentContext(call.kubeconfig.content)?.cluster;
  if (!isLocal && cluster !== CLUSTER_NAME)
    throw new Failure(`the current context has the cluster "${cluster}", and the only one here is "${CLUSTER_NAME}"`);
  const { api, journal } = call.connection;
  if (command.readOnly && call.namespace === 'kube-system' && api.read('Pod').inNamespace('kube-system').length === 0)
    journal.notice(NO_SYSTEM_PODS);
  yield* command.run(call);
}
