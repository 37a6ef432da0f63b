import { labelValue, qualifiedName } from '../../model/formats.ts';
import { isKind, unlessEmpty } from '../../model/meta.ts';
import type { ApiObject, Taint } from '../../model/types/index.ts';
import type { Command } from '../command.ts';
import { Failure, UsageError } from '../errors.ts';
import { ALL, SELECTOR, toggle } from '../flags.ts';
import { splitOnce } from '../parse.ts';
import { taintText } from '../printers/text.ts';
import { resolve, resourceOf } from '../resolve.ts';
import { withSpec } from '../workloads.ts';
import { changeAndReport, UNMODELLED, WRITE_FLAGS } from '../writing.ts';

const OVERWRITE = toggle('overwrite', 'Allow a taint of the same key and effect to be replaced.');

/** Without an effect, a removal takes every taint of its key. */
type Pattern = Omit<Taint, 'effect'> & Partial<Taint>;

export const taint: Command = {
  summary: 'Add taints to nodes, or remove them.',
  usage: 'node NAME KEY[=VALUE]:EFFECT... KEY[:EFFECT]-...',
  flags: [...WRITE_FLAGS, SELECTOR, ALL, OVERWRITE],
  unmodelled: `${UNMODELLED} validate`,
  takes: 'any',
  *run(call) {
    const changes = call.args.filter(isChange);
    const names = call.args.filter((arg) => !isChange(arg));
    const [kind] = names[0]?.split('/') ?? [];
    if (kind === undefined) throw new Failure('one or more resources must be specified as <resource> <name>');
    if (changes.length === 0) throw new Failure('at least one taint update is required');
    const removed = changes.filter((text) => text.endsWith('-')).map((text) => parsePattern(text.slice(0, -1)));
    const added = changes.filter((text) => !text.endsWith('-')).map(parseTaint);
    if (resourceOf(call, kind).groupKind !== 'Node')
      throw new Failure(`invalid resource type ${kind}, only node types are supported`);

    yield* call.each(yield* resolve(call, names), function* (node) {
      const old = taintsOf(node);
      const clashes = added.filter((taint) => old.some((other) => covers(taint, other)));
      if (clashes.length > 0 && !call.get(OVERWRITE)) {
        const keys = clashes.map(({ key }) => key).join(',');
        throw new Failure(
          `node ${node.metadata.name} already has ${keys} taint(s) with same effect(s) and --overwrite is false`,
        );
      }
      const missing = removed.find((pattern) => !old.some((other) => covers(pattern, other)));
      if (missing) throw new Failure(`taint "${taintText(missing)}" not found`);
      const isKept = (other: Taint): boolean => ![...added, ...removed].some((pattern) => covers(pattern, other));
      const isMixed = added.length > 0 && removed.length > 0;
      const operation = isMixed || call.get(OVERWRITE) ? 'modified' : added.length > 0 ? 'tainted' : 'untainted';
      yield* changeAndReport(call, node, operation, (current) =>
        withSpec(current, { taints: unlessEmpty([...added, ...taintsOf(current).filter(isKept)]) }),
      );
    });
  },
};

const isChange = (arg: string): boolean => /[=:]|-$/.test(arg);

const taintsOf = (node: ApiObject): Taint[] => (isKind(node, 'Node') && node.spec.taints) || [];

const covers = ({ key, effect }: Pattern, other: Taint): boolean =>
  key === other.key && (!effect || effect === other.effect);

function parseTaint(text: string): Taint {
  const { effect, ...rest } = parsePattern(text);
  if (!effect) throw new UsageError(`invalid taint spec: ${text}`);
  return { ...rest, effect };
}

function parsePattern(text: string): Pattern {
  const [pair, effect] = splitOnce(text, ':');
  if (effect !== undefined && effect !== 'NoSchedule' && effect !== 'PreferNoSchedule' && effect !== 'NoExecute')
    throw new UsageError(`invalid taint effect: ${effect}, unsupported taint effect`);
  const [key, value = ''] = effect ? splitOnce(pair, '=') : [pair];
  const problems = [...labelValue(value), ...qualifiedName(key)];
  if (problems.length > 0) throw new UsageError(`invalid taint spec: ${text}, ${problems.join('; ')}`);
  return { key, value: value || undefined, effect };
}
