// The words that belong to Kubernetes, kubectl, the shell and kubesim. They say nothing about anybody's cluster.
import { BUILT_IN } from '../../apiserver/kinds/index.ts';
import type { Command } from '../../kubectl/command.ts';
import { allCommands } from '../../kubectl/commands/all.lazy.ts';
import { pluralOf } from '../../model/discovery.ts';
import { schemaText } from '../../model/schema/table.ts';
import { isInBusybox } from '../../node/kubelet/programs.lazy.ts';
import { findUtility } from '../../shell/commands/index.ts';

/** In labels, annotations, API groups and the kinds that have no schema. */
const KEYS = `admissionregistration alpha apiextensions apiregistration apparmor applied apps arch authentication authorization
  autoscaling aware balancers batch beta bind bootstrapping cause certificates control coordination cost created discovery
  dockerconfigjson egress enforce evict exclude extensions flowcontrol hash headless ingressclass instantiate io k8s kubectl
  kubernetes kubesim leader master mirror mountable networking out over plane pressure provisioned ranger rbac region restarted
  safe secrets selected subjects tls tolerate tracking trigger unreachable unready verbs warn`;

const REASONS = `able accounts already ambiguous back background bad budgets complete conflict crash creating cpu criteria deferred
  deleting disabled downscale err established evicted exact exceeded false few forbidden foreground found gated gc has hook hosts
  infeasible initialized initializing insufficient invalid killed large limited loop memory met missing needs new no never normal off oom
  opaque orphan percent preempted preempting progressing pulled reached remaining rescale restarting resumed retrieve rollback
  sandbox schedulable shutdown stabilized stopped sufficient suspended sync too true unexpected valid within zero`;

/** kubesim's own commands, and what kubectl takes and prints. */
const STEPS = `alive attachdetach binder cert changes collector columns configured controllermanager deleted disconnect
  garbage hang horizontalpodautoscaling hosting jsonpath keep lag load mirroring ojson ojsonpath oname owide oyaml podgc power
  publisher rate reconnect recover relieve rolled scaled strategic successfully tokens unchanged undelay wide zones after closes
  exits hangs healthy lacks leaks minute per responds stops writes`;

const SHELL = `alias bin case dev do done elif else esac etc eux euxo fi for function hup if in int kill let null pipefail
  proc quit random sbin seconds sigint sigkill sigquit sigterm stderr stdout term then tmp until urandom usr usr1 usr2 var while
  home infinity fssl eof begin end print nf nr`;

/** `NodeHasDiskPressure` has four, and so has `HTTP_GET_podIP`. */
export const partsOf = (text: string): string[] =>
  (text.match(/k8s|[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[^\P{L}a-zA-Z]+|\d{3,}/gu) ?? []).map((part) => part.toLowerCase());

const wordsOfCommand = ({ aliases = '', flags = [], subcommands = {} }: Command): string[] => [
  aliases,
  ...flags.map(({ name }) => name),
  ...Object.entries(subcommands).flatMap(([name, command]) => [name, ...wordsOfCommand(command)]),
];

export const isProgram = (name: string): boolean => findUtility(name) !== undefined || isInBusybox(name);

export class Vocabulary {
  private readonly words = new Set(
    [
      KEYS,
      REASONS,
      STEPS,
      SHELL,
      schemaText(),
      ...wordsOfCommand(allCommands()),
      ...BUILT_IN.flatMap(({ names: { kind, resource = pluralOf(kind), short = [] } }) => [
        kind,
        kind.toLowerCase(),
        resource,
        ...short,
      ]),
    ].flatMap(partsOf),
  );

  /** Whether the text is made of these words alone. */
  covers(text: string): boolean {
    return partsOf(text).every((part) => part.length === 1 || this.words.has(part));
  }

  /** Whether a word may mean something in a command. `flags` are the long flags of the programs that it runs. */
  hasMeaning(word: string, flags?: ReadonlySet<string>): boolean {
    return (/^[a-z]+$|^k8s$/i.test(word) && this.covers(word)) || isProgram(word) || flags?.has(word) === true;
  }
}

export const longFlagsOf = (program: string): string[] =>
  Object.keys(findUtility(program)?.long ?? {}).flatMap(partsOf);
