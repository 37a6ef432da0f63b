/** Ends the shell that meets it: bad syntax, a failed expansion or a limit. */
export class Fatal extends Error {}

/** Ends one command, which prints the message after its name. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly code = 1,
  ) {
    super(message);
  }
}

/** Unwinds to a loop, a function or the end of the process. `value` is a number of loops or an exit code. */
export class Jump {
  constructor(
    readonly kind: 'break' | 'continue' | 'return' | 'exit',
    public value: number,
  ) {}
}

export const MAX_WORDS = 200_000;
