import type { Connection } from '../client/connection.ts';
import { suspend, type Task } from '../kernel/task.ts';
import type { Io, Program } from '../shell/program.ts';
import { Call, type CommandLine } from './command.ts';
import { ROOT } from './commands/index.ts';
import { errorText } from './errors.ts';
import { HELP } from './flags.ts';
import { helpText } from './help.ts';
import { findCommand, parse } from './parse.ts';

export function kubectl(connection: Connection): Program {
  const startUp = connection.random.stream('kubectl');
  return function* (args, io) {
    yield startUp.between(70, 110);
    const scope = yield* suspend<Connection['scope']>((parent, resume) => resume(parent.child()));
    try {
      return yield* run(
        { ...connection, scope },
        io,
        parse(ROOT, args[0] === 'help' ? [...args.slice(1), '-h'] : args),
      );
    } catch (error) {
      io.err(`${errorText(error, findCommand(ROOT, args).path)}\n`);
      return 1;
    } finally {
      scope.close();
    }
  };
}

/** Whether the command changes nothing in the cluster. */
export const isReadOnly = (args: readonly string[]): boolean => findCommand(ROOT, args).command.readOnly ?? false;

function* run(connection: Connection, io: Io, line: CommandLine): Task<number> {
  const call = new Call(connection, io, line);
  if (line.command.run && !call.get(HELP)) yield* line.command.run(call);
  else call.print(helpText(line));
  return call.exitCode;
}
