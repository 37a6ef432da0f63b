import { deflateSync, Inflate, strFromU8, strToU8 } from 'fflate';
import * as z from 'zod/mini';
import { version } from '../../package.json';
import { hashText } from '../kernel/random.ts';
import { LIMITS } from '../util/limits.ts';
import { InputError } from '../util/input-error.ts';
import { checkScenario } from './check.ts';
import type { Scenario } from './format.ts';

const LINK_FORMAT = 1;
const DAMAGED = 'This link is cut off or damaged. Ask for it again, or for the scenario as a file.';

/** What the run had come to when a link was made. Times are milliseconds from the start. */
export interface Outcome {
  time: number;
  digest: string;
}

export interface Link {
  scenario: Scenario;
  /** The moment to open at. */
  time: number;
  outcome?: Outcome;
  /** The version of kubesim that made it. */
  engine: string;
}

const time = z.int().check(z.gte(0), z.lte(LIMITS.runLength));
const payloadSchema = z.object({
  scenario: z.unknown(),
  time,
  outcome: z.optional(z.object({ time, digest: z.string() })),
  engine: z.string(),
});

/** `s1.PAYLOAD.CHECKSUM`, to go after the `#`. Inflating alone would accept most single-bit damage. */
export function toFragment(link: Omit<Link, 'engine'>): string {
  const bytes = deflateSync(strToU8(JSON.stringify({ ...link, engine: version })), { level: 9 });
  const base64 = btoa(strFromU8(bytes, true)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  const body = `s${LINK_FORMAT}.${base64}`;
  return `${body}.${checksum(body)}`;
}

export const toUrl = (base: string, link: Omit<Link, 'engine'>): string =>
  `${base.replace(/#.*/s, '')}#${toFragment(link)}`;

/** Reads a URL or its fragment, or throws an `InputError`. */
export function parseLink(text: string): Link {
  // Mail and terminals wrap long lines.
  const fragment = text.replace(/\s+/g, '').replace(/^[^#]*#/, '');
  const [, format] = /^s(\d+)\./.exec(fragment) ?? [];
  if (Number(format) > LINK_FORMAT)
    throw new InputError(
      `This link has format ${format}, and this kubesim reads up to format ${LINK_FORMAT}. Use a newer kubesim.`,
    );
  if (!text.includes('#') && format === undefined)
    throw new InputError('This link holds no scenario: its part after "#" is missing.');
  const [, body = '', base64 = '', sum] = /^(s1\.([\w-]+))\.([0-9a-f]{8})$/.exec(fragment) ?? [];
  if (sum !== checksum(body)) throw new InputError(DAMAGED);
  const { scenario, ...rest } = readPayload(base64);
  return { ...rest, scenario: checkScenario(scenario) };
}

const checksum = (body: string): string => hashText(body).toString(16).padStart(8, '0');

function readPayload(base64: string): z.output<typeof payloadSchema> {
  try {
    const json = inflate(strToU8(atob(base64.replaceAll('-', '+').replaceAll('_', '/')), true));
    return payloadSchema.parse(JSON.parse(json));
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(DAMAGED);
  }
}

/** A piece at a time, so that a link which would inflate to gigabytes is refused early. */
function inflate(bytes: Uint8Array): string {
  const decoder = new TextDecoder();
  let text = '';
  const stream = new Inflate((chunk, isLast) => (text += decoder.decode(chunk, { stream: !isLast })));
  for (let from = 0; from < bytes.length; from += 1024) {
    stream.push(bytes.subarray(from, from + 1024), from + 1024 >= bytes.length);
    if (text.length > LIMITS.input)
      throw new InputError(`This link's scenario is past the limit of ${LIMITS.input} characters.`);
  }
  return text;
}
