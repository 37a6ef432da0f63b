import type { Task } from '../kernel/task.ts';

/** The HTTP code of each reason. */
const CODES = {
  BadRequest: 400,
  Unauthorized: 401,
  Forbidden: 403,
  NotFound: 404,
  MethodNotAllowed: 405,
  AlreadyExists: 409,
  Conflict: 409,
  Expired: 410,
  RequestEntityTooLarge: 413,
  UnsupportedMediaType: 415,
  Invalid: 422,
  TooManyRequests: 429,
  InternalError: 500,
  ServiceUnavailable: 503,
  /** The request never arrived, so no server gave a code. */
  Unreachable: 0,
};

export type Reason = keyof typeof CODES;

/** What the API answers in place of an object when it refuses. */
export interface Status {
  apiVersion: 'v1';
  kind: 'Status';
  status: 'Failure';
  reason: Reason;
  code: number;
  message: string;
  details?: { kind: string; name: string; causes: { field: string; message: string }[] };
}

/** A refused call. `message` is the API server's own wording. */
export class ApiError extends Error {
  constructor(
    readonly reason: Reason,
    message: string,
    /** For `Invalid`: the object, and one `field: problem` text per fault. */
    readonly details?: { kind: string; name: string; causes: string[] },
  ) {
    // A refusal is an answer, not a bug, and taking its stack costs more than the call did.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }

  get status(): Status {
    const { reason, message } = this;
    const details = this.details && { ...this.details, causes: this.details.causes.map(toCause) };
    return { apiVersion: 'v1', kind: 'Status', status: 'Failure', reason, code: CODES[reason], message, details };
  }
}

/** A refusal with a Retry-After header. client-go waits that long and asks again, without a word. */
export class RetryLater extends ApiError {
  constructor(
    message: string,
    readonly delay: number,
  ) {
    super('TooManyRequests', message);
  }
}

/** A request waits for webhooks that do not answer. The server takes no time, so the client waits and asks again. */
export class Stall extends Error {
  constructor(
    readonly delay: number,
    /** The webhooks whose time will have run out by then. */
    readonly timedOut: string[],
  ) {
    super('A webhook does not answer.');
  }
}

function toCause(text: string): { field: string; message: string } {
  const end = text.indexOf(': ');
  return { field: text.slice(0, end), message: text.slice(end + 2) };
}

/** An error of the store is passed on as it is, with the code 500 and no reason. */
export const hasReason = (reason: Reason, message: string): boolean =>
  reason !== 'InternalError' || message.startsWith('Internal error occurred');

export const badRequest = (message: string): ApiError => new ApiError('BadRequest', message);

export const noSuchResource = (): ApiError =>
  new ApiError('NotFound', 'the server could not find the requested resource');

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
  try {
    return yield* call;
  } catch (error) {
    if (error instanceof ApiError && reasons.includes(error.reason)) return undefined;
    throw error;
  }
}
