// What the charts say in words: beside a lane, in a tooltip, and to a screen reader.
import { clockTime, counted, grouped, span } from '../format.ts';
import { BARS, type ChartData, type Lane, type LossMark, MARKS, STACK, type Tally, type TrafficData } from './looks.ts';

const MOST_LINES = 9;
const TRUTHS = new Map([
  ['dead', 'its process is dead'],
  ['hung', 'its process hangs'],
  ['stray', 'deleted, but still running'],
]);

export const EMPTY: Record<ChartData['kind'], string> = {
  lifecycles: 'No pods in this stretch of time. Each pod that a workload makes gets a lane.',
  availability: 'No pod of a Deployment or a set turns Ready in this stretch of time.',
  termination:
    'No pod is stopping. Delete one, scale down or change the image to see preStop, SIGTERM and the deadline.',
};

/** The chart's finding, in a few words. */
export function headline({ kind, total, gone, flagged, worst, worstName = '' }: Tally): string {
  if (total === 0) return 'No pods';
  const pods = counted(total, 'pod');
  if (kind === 'lifecycles') return gone > 0 ? `${pods}, ${grouped(gone)} gone` : pods;
  const fault = kind === 'availability' ? 'late' : 'overdue';
  if (flagged === 0) return `${pods}, none ${fault}`;
  if (flagged === 1 && worstName.length <= 12) return `${worstName}: ${span(worst)} ${fault}`;
  return `${grouped(flagged)} of ${grouped(total)} ${fault}, up to ${span(worst)}`;
}

/** What is called out beside a lane: the fullest wording first, and then shorter ones. */
export function callouts(kind: ChartData['kind'], lane: Lane): string[] {
  const { excess = 0, isFlagged, isOpen, wait, restarts, marks, bars } = lane;
  if (isFlagged && wait) {
    const overdue = `${span(excess)} overdue`;
    return [`${overdue}, ${isOpen ? 'waiting' : 'waited'} for ${wait.for}`, `${overdue}: ${wait.cause}`, overdue];
  }
  if (isFlagged) return [`${span(excess)} late`];
  const truth = bars.findLast((bar) => TRUTHS.has(bar.kind));
  const lastEnd = Math.max(...bars.map(({ to }) => to));
  if (truth && truth.to === lastEnd) return [TRUTHS.get(truth.kind) ?? ''];
  if (kind === 'lifecycles') return restarts ? [counted(restarts, 'restart')] : [];
  if (isOpen) return [];
  if (kind === 'availability') return marks.at(-1)?.kind === 'counted' ? ['on time'] : [];
  const took = span(lastEnd - Math.min(...bars.map(({ from }) => from)));
  return bars.length === 0
    ? []
    : [marks.some((mark) => mark.kind === 'sigkill') ? `killed, gone in ${took}` : `gone in ${took}`];
}

export const laneName = ({ name, namesake }: Lane): string => (namesake > 1 ? `${name} #${namesake}` : name);

export function lanePlace({ node, letter }: Lane): string {
  const parts = [node && `on ${node}`, letter && `template ${letter}`];
  return parts.filter(Boolean).join(', ');
}

/** What happened in a lane, a line each. Of a long story, the part that leads up to `time`. */
export function story({ bars, marks }: Lane, time = Infinity): string[] {
  const lines = [
    ...marks.map(({ kind, at }) => ({ at, text: MARKS[kind].label })),
    ...bars.map(({ kind, from, to }) => ({ at: from, text: `${BARS[kind].label} for ${span(to - from)}` })),
  ].toSorted((a, b) => a.at - b.at);
  const end = Math.max(MOST_LINES, lines.findLastIndex(({ at }) => at <= time) + 1);
  return lines.slice(end - MOST_LINES, end).map(({ at, text }) => `${clockTime(at)} ${text}`);
}

/** The series' values at a time. */
export function numbersAt({ counts, stageCounts }: ChartData, time: number): string[] {
  const [status, stages] = [
    counts?.findLast((one) => one.time <= time),
    stageCounts?.findLast((one) => one.time <= time),
  ];
  const say = (count: number, what: string): string => `${grouped(count)} ${what}`;
  if (status) return [say(status.desired, 'desired'), say(status.ready, 'ready'), say(status.available, 'available')];
  return STACK.toReversed().flatMap((stage) => (stages?.[stage] ? [say(stages[stage], BARS[stage].label)] : []));
}

/** Stands for the picture. Lanes that are named tell their own stories. */
export function summary(data: ChartData, end: number, past?: Tally): string {
  const time = Math.min(end, (past ?? data).until);
  const numbers = numbersAt(data, time);
  const worst = past ? [] : data.lanes.filter(({ isFlagged }) => isFlagged).slice(0, 3);
  const sentences = [
    headline(past ?? data),
    ...(numbers.length > 0 ? [`At ${clockTime(time)}: ${numbers.join(', ')}`] : []),
    ...worst.map((lane) => `${laneName(lane)}: ${callouts(data.kind, lane)[0]}`),
  ];
  return `${sentences.join('. ')}.`;
}

export const outage = (length: number): string => (length < 100 ? 'under 0.1s' : span(length));

export function trafficHeadline({
  sent,
  lost,
  longestOutage,
}: Pick<TrafficData, 'sent' | 'lost' | 'longestOutage'>): string {
  if (sent === 0) return 'None sent yet';
  const all = grouped(sent);
  if (lost === 0) return `${all} sent, none lost`;
  return `${grouped(lost)} of ${all} lost, longest outage ${outage(longestOutage)}`;
}

export const lossName = ({ count, from, pod }: LossMark): string =>
  `${counted(count, 'request')} lost from ${clockTime(from)}${pod ? ` at ${pod}` : ''}`;
