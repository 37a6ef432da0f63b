import { type Target, toKey } from '../../api/meta.ts';
import { complete } from '../../kubectl/index.ts';
import { NODE_ACTIONS, POD_FAULTS } from '../../scenario/faults.ts';
import { imageSchema } from '../../scenario/format.ts';
import { onlyReads } from '../../scenario/peek.ts';
import { Fatal } from '../../shell/errors.ts';
import { simpleCommands } from '../../shell/index.ts';
import { parse } from '../../shell/syntax/parser.ts';
import { nodeNamesAt } from '../node-sight.ts';
import type { Session } from '../session.ts';
import { isWorkload } from './workloads.ts';

type Intent =
  { type: 'unfinished' | 'peek' | 'step' } | { type: 'edit'; target: Target } | { type: 'error'; text: string };

const MOST_WORDS = 60;
const WRITES_FILES = /(?<![<>])>>?(?![>&]| *\/dev\/null)|(^|[|;&\n] *)(tee|rm|mv|cp|touch) /;

/** What the terminal is to do with what has been typed. */
export function commandIntent(
  session: Session,
  { command, isPlaying }: { command: string; isPlaying: boolean },
): Intent {
  if (isUnfinished(command)) return { type: 'unfinished' };
  const [[program = '', ...args] = [], ...others] = simpleCommands(command) ?? [];
  const { words, namespace } = withoutNamespace(args);
  if (isKubectl(program) && words[0] === 'edit' && others.length === 0) return edit(session, words.slice(1), namespace);
  const isLooking = session.isInPast || !isPlaying;
  if (!isLooking || !onlyReads(command) || WRITES_FILES.test(command.replace(/'[^']*'|"[^"]*"/g, '')))
    return { type: 'step' };
  const { stderr, exitCode } = session.peek(command);
  // `xargs` and `sh -c` hide what they run. A watch that starts at the present has a future to watch.
  const needsCluster = stderr.includes('only commands that read') || (exitCode === undefined && !session.isInPast);
  return { type: needsCluster ? 'step' : 'peek' };
}

const isKubectl = (program: string): boolean => program === 'kubectl' || program === 'k';

function isUnfinished(command: string): boolean {
  const lines = command.split('\n').map((line) => line.trim());
  const isOpen = [...command.matchAll(/(?<!<)<<-? *["'\\]?([A-Za-z_]\w*)/g)].some(
    ([, end = '']) => !lines.includes(end),
  );
  const tree = parse(command);
  return isOpen || command.endsWith('\\') || (tree instanceof Fatal && /end of file|unterminated/.test(tree.message));
}

function withoutNamespace(args: string[]): { words: string[]; namespace: string } {
  const words = args.flatMap((word) => /^(-n|--namespace)=(.*)/.exec(word)?.slice(1) ?? word);
  const at = words.findIndex((word) => word === '-n' || word === '--namespace');
  return at < 0 ? { words, namespace: 'default' } : { words: words.toSpliced(at, 2), namespace: words[at + 1] ?? '' };
}

function edit(session: Session, words: string[], namespace: string): Intent {
  const [typed = '', name, ...rest] = words.flatMap((word) => word.split('/'));
  if (!name || rest.length > 0) return { type: 'error', text: 'error: usage: kubectl edit KIND/NAME [-n NAMESPACE]' };
  const { discovery } = session.simulation.connection.server;
  const resource = discovery.find(typed);
  if (!resource) return { type: 'error', text: `error: the server doesn't have a resource type "${typed}"` };
  const target = { kind: resource.kind, key: toKey(resource.namespaced ? namespace : undefined, name) };
  if (session.moment().objects.of(target.kind).get(target.key)) return { type: 'edit', target };
  return {
    type: 'error',
    text: `Error from server (NotFound): ${discovery.qualified(target.kind)} "${name}" not found`,
  };
}

/** What Tab does at the end of `line`: the text that it adds, and the choices if there are several. */
export function tabCompletion(session: Session, line: string): { added: string; choices: string[]; total: number } {
  const words = (line.split(/[|;&(\n]/).at(-1) ?? '').trimStart().split(/ +/);
  const typed = words.at(-1) ?? '';
  const found = [...new Set(candidates(session, words))].filter((word) => word.startsWith(typed)).toSorted();
  const [first = typed, last = typed] = [found[0], found.at(-1)];
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared++;
  const space = found.length === 1 && !/[=/]$/.test(first) ? ' ' : '';
  const choices = found.length > 1 ? found.slice(0, MOST_WORDS) : [];
  return { added: first.slice(typed.length, shared) + space, choices, total: found.length };
}

function candidates(session: Session, [program = '', ...args]: string[]): readonly string[] {
  if (args.length === 0) return ['kubectl', 'node', 'pod', 'image', 'load', 'control-plane', 'why', 'clear', 'help'];
  const moment = session.moment();
  const { discovery } = session.simulation.connection.server;
  const asKubectl = (...words: string[]): string[] => complete(words, moment.objects, discovery);
  const [action, before, typed = ''] = [args[0], args.at(-2), args.at(-1)];
  const isFirst = args.length === 1;
  if (isKubectl(program)) {
    if (before === '-f' || before === '--filename') return [...session.simulation.runner.files.keys()];
    return action === 'edit' && !isFirst ? asKubectl('get', ...args.slice(1)) : asKubectl(...args);
  }
  switch (program) {
    case 'node':
      if (isFirst) return [...NODE_ACTIONS.keys(), 'pressure', 'relieve', 'add'];
      if (before === '--hosting') return asKubectl('get', 'pods', typed);
      if (args.length > 2) return action === 'pressure' || action === 'relieve' ? ['disk', 'memory'] : [];
      return action === 'add' ? [] : typed.startsWith('-') ? ['--hosting'] : nodeNamesAt(moment);
    case 'pod':
      return isFirst ? POD_FAULTS : asKubectl('get', 'pods', ...args.slice(1));
    case 'image':
      if (!isFirst) return Object.keys(imageSchema.shape).map((key) => `${key}=`);
      return moment.objects
        .of('Pod')
        .all()
        .flatMap(({ spec }) => spec.containers.map(({ image }) => image));
    case 'why':
    case 'load':
      if (!isFirst || typed.includes('/')) return asKubectl('get', ...args);
      return discovery
        .all()
        .filter((resource) => program === 'why' || isWorkload(resource))
        .map(({ kind }) => `${kind.toLowerCase()}/`);
    case 'control-plane':
      return isFirst ? ['stop', 'start'] : [];
    default:
      return [...session.simulation.runner.files.keys()];
  }
}
