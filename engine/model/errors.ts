import type { Task } from '../kernel/task.ts';

export type Reason =
  | 'AlreadyExists'
  | 'BadRequest'
  | 'Conflict'
  | 'Forbidden'
  | 'InternalError'
  | 'Invalid'
  | 'MethodNotAllowed'
  | 'NotFound'
  | 'RequestEntityTooLarge'
  | 'TooManyRequests'
  | 'Unreachable';

/** A refused call. `message` is the API server's own wording. */
export class ApiError extends Error {
  constructor(
    readonly reason: Reason,
    message: string,
    /** For `Invalid`: the object, and one `field: problem` text per fault. */
    readonly details?: { kind: string; name: string; causes: string[] },
  ) {
    super(message);
  }
}

/** Gives a refusal as a value. Any other exception is a fault of the engine, and passes through. */
export function* attempt<Result>(call: Task<Result>): Task<Result | ApiError> {
  try {
    return yield* call;
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}

/** Gives undefined when the call is refused for one of these reasons. */
export function* ignoring<Result>(reasons: readonly Reason[], call: Task<Result>): Task<Result | undefined> {
  const result = yield* attempt(call);
  if (!(result instanceof ApiError)) return result;
  if (reasons.includes(result.reason)) return undefined;
  throw result;
}
