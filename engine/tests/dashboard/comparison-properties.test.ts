// Compare's words, held against what the charts draw. The oracle shares no code with Compare: it only counts bars.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingOf } from '../../../web/compare/words.ts';
import { clockTime } from '../../../web/format.ts';
import { SideBySide } from '../../dashboard/compare/index.ts';
import { render, Session } from '../../dashboard/index.ts';
import { check, release, scenarios, WORKLOADS } from '../random-scenarios.ts';

const END = 150_000;
const STAGES = [
  'pending',
  'creating',
  'running',
  'ready',
  'available',
  'failing',
  'terminating',
  'succeeded',
  'failed',
];
const BARS = {
  'pods in all': STAGES,
  'pods Terminating': ['terminating'],
  'pods Succeeded': ['succeeded'],
  'pods Failed': ['failed'],
  'pods without a node': ['pending'],
  'pods Ready': ['ready', 'available'],
  'pods failing': ['failing'],
  'pods being created': ['creating'],
  'pods running but not Ready': ['running'],
  'pods past their deadline': ['overdue'],
  'pods in preStop': ['preStop'],
  'pods stopping after SIGTERM': ['stopping'],
  'pods with a dead process': ['dead'],
  'pods with a hung process': ['hung'],
  'pods deleted but running': ['stray'],
};

function played(scenario, time = END) {
  const session = new Session(scenario);
  session.seek(time);
  session.work(Infinity);
  return session;
}

/** Every lane and line of the main screen's charts, and each count in them as a function of time. */
function readCharts(session, workload) {
  const isThere = !workload || session.timeline.workload(workload);
  const lanesOf = (kind) =>
    isThere ? render(session, 'chart', { kind, workload, from: 0, to: END, first: 0, room: 300 }).lanes : [];
  const [lives, stops] = [lanesOf('lifecycles'), lanesOf('termination')];
  const csv = isThere ? render(session, 'chartCsv', { kind: 'availability', workload, of: 'counts' }) : '';
  const rows = csv
    .trim()
    .split('\r\n')
    .slice(1)
    .map((row) => row.split(',').map(Number));
  const line = (column) => (at) => rows.findLast(([second]) => Math.round(second * 1000) <= at)?.[column] ?? 0;
  const barsOf = (lanes) => lanes.flatMap((lane) => lane.bars);
  const bars = [...barsOf(lives), ...barsOf(stops).filter(({ kind }) => kind !== 'stray')];
  const losses = lives.flatMap((lane) =>
    lane.bars.filter(({ kind }, i) =>
      /^(ready|available) (creating|running|failing)$/.test(`${lane.bars[i - 1]?.kind} ${kind}`),
    ),
  );
  const marks = [...lives, ...stops].flatMap((lane) => lane.marks);
  const under = (some, kinds) => (at) =>
    some.filter(({ kind, from, to }) => kinds.includes(kind) && from <= at && at < to).length;
  const marked = (wanted) => (time) => marks.filter(({ kind, at }) => kind === wanted && at <= time).length;
  const ofTemplate = (letter) => under(barsOf(lives.filter((lane) => (lane.letter ?? 'A') === letter)), STAGES);
  return {
    lives,
    stops,
    moments: [
      ...bars.flatMap(({ from, to }) => [from, to]),
      ...marks.map(({ at }) => at),
      ...rows.map(([second]) => Math.round(second * 1000)),
    ],
    counts: {
      ...Object.fromEntries(Object.entries(BARS).map(([what, kinds]) => [what, under(bars, kinds)])),
      ...Object.fromEntries(
        (workload ? ['A', 'B', 'C', 'D', 'E', 'F'] : []).map((one) => [`pods of template ${one}`, ofTemplate(one)]),
      ),
      'pods desired': line(1),
      'pods counted as ready': line(2),
      'pods counted as available': line(3),
      'pods created so far': (at) => lives.filter((lane) => lane.bars[0].from <= at).length,
      'losses of readiness so far': (at) => losses.filter(({ from }) => from <= at).length,
      'container restarts': marked('restart'),
      'pods killed with SIGKILL': marked('sigkill'),
    },
  };
}

/** When a test holds. Nothing changes before the first moment, or after the last. */
function stretches(moments, holds) {
  const found = [];
  for (const [i, from] of moments.entries()) {
    const to = moments[i + 1] ?? Infinity;
    if (!holds(from)) continue;
    if (found.at(-1)?.to === from) found.at(-1).to = to;
    else found.push({ from, to });
  }
  return found;
}

/** The times at which one run is above or below some level for over 2 s, and the other is not within 3 s. */
function timesApart(moments, x, y) {
  const times = [];
  const highest = Math.max(...moments.flatMap((at) => [x(at), y(at)]));
  for (let level = 1; level <= highest; level++)
    for (const isBeyond of [(value) => value >= level, (value) => value < level])
      for (const [own, other] of [
        [x, y],
        [y, x],
      ]) {
        const near = stretches(moments, (at) => isBeyond(other(at)));
        for (const { from, to } of stretches(moments, (at) => isBeyond(own(at)))) {
          const starts = [from, ...near.map((one) => one.to + 3000).filter((at) => at > from && at < to)];
          if (to - from > 2000)
            times.push(...starts.filter((at) => !near.some((one) => one.from - 3000 <= at && at < one.to + 3000)));
        }
      }
  return times;
}

const idOf = ({ what, workload }) => `${what}${workload ? ` (${workload.kind} ${workload.key.slice(8)})` : ''}`;

function holdSentence(view, sessions) {
  const counts = (view.subject ? [view.subject] : [...WORKLOADS, undefined]).flatMap((workload) => {
    const [a, b] = sessions.map((session) => readCharts(session, workload));
    const moments = [...new Set([-Infinity, ...a.moments, ...b.moments])]
      .filter((at) => at < END)
      .toSorted((x, y) => x - y);
    return Object.keys(a.counts).map((what) => {
      const [x, y] = [a.counts[what], b.counts[what]];
      const unequal = stretches(moments, (at) => x(at) !== y(at));
      const apart = unequal.length > 0 ? timesApart(moments, x, y) : [];
      const gaps = unequal.filter(({ from, to }) => apart.some((at) => from <= at && at < to));
      return { id: idOf({ what, workload }), at: (time) => [x(time), y(time)], gaps };
    });
  });
  const { lead, parts } = findingOf(view);
  const sentence = `${lead} ${parts.map((part) => (typeof part === 'string' ? part : 'AB'[part.side])).join('')}`;
  const gaps = counts.flatMap((count) => count.gaps);
  expect(sentence.startsWith('No meaningful difference')).toBe(gaps.length === 0);
  if (gaps.length === 0) return 'alike';

  const named = (id) => counts.find((count) => count.id.toLowerCase() === id.toLowerCase());
  const against = (id, time) => named(id).at(time).join(' against ');
  const start = Math.min(...gaps.map(({ from }) => from));
  const [, clock, id, a, b, growth, ending] =
    /^First difference at (\S+)\. (.+?): A has (\d+) and B has (\d+)(.*?)\. (.*)$/.exec(sentence);
  const { time, widest, until, remaining } = view.difference;
  expect([time, named(id).gaps[0].from, clock]).toEqual([start, start, clockTime(start)]);
  expect([Number(a), Number(b)]).toEqual(named(id).at(start));
  const when = widest && clockTime(widest.time) !== clock ? `at ${clockTime(widest.time)}` : 'a moment later';
  expect(growth).toBe(widest ? `, then ${against(id, widest.time)} ${when}` : '');

  const differAt = (at) => counts.filter((count) => new Set(count.at(at)).size > 1);
  const lasting = remaining && idOf(remaining.name);
  const isTrue = lasting
    ? differAt(END - 1).includes(named(lasting))
    : differAt(until - 1).length > 0 &&
      [until, END - 1].flatMap(differAt).length === 0 &&
      gaps.every(({ to }) => to <= until);
  const other = lasting && named(lasting) !== named(id) ? `, in ${lasting}` : '';
  expect({ ending, isTrue }).toEqual({
    ending: lasting
      ? `They still differ at the end${other}: ${against(lasting, END - 1)}.`
      : `They agree again from ${clockTime(until)}.`,
    isTrue: true,
  });
  return lasting ? 'apart' : 'rejoined';
}

function holdFigures({ figures, charts }, session, workload) {
  const { lives, stops, moments, counts } = readCharts(session, workload);
  const times = moments.filter((at) => at < END).toSorted((a, b) => a - b);
  const [desired, available] = [counts['pods desired'], counts['pods counted as available']];
  expect(charts[0].total).toBe(lives.length);
  expect(figures.mostPods).toBe(Math.max(0, ...times.map(counts['pods in all'])));

  const wanted = times.filter((at) => desired(at) > 0);
  const up = wanted.findIndex((at) => available(at) >= desired(at));
  expect(figures.fewestAvailable).toBe(up < 0 ? undefined : Math.min(...wanted.slice(up).map(available)));

  const lengths = stops
    .map(({ bars }) => bars.filter(({ kind }) => kind === 'grace' || kind === 'overdue'))
    .flatMap((bars) => (bars.length > 0 ? bars.at(-1).to - bars[0].from : []));
  expect(figures.longestTermination?.time).toBe(lengths.length > 0 ? Math.max(...lengths) : undefined);
  if (workload && figures.rollout) holdRollout(figures.rollout, session, workload, available);
}

/** Against the objects themselves. In these scenarios a template is told by its image. */
function holdRollout({ time, outcome }, session, { kind, key }, available) {
  const imageOf = (object) => object?.spec.template.spec.containers[0].image;
  const writes = session.journal.entries.filter((entry) => entry.key === key && entry.object?.kind === kind);
  const { time: start, object: changed } = writes.findLast((one) => imageOf(one.object) !== imageOf(one.previous));
  function isRolledOut(at) {
    session.seek(at);
    session.work(Infinity);
    const { objects } = session.moment();
    const replicas = objects.of(kind).get(key)?.spec.replicas;
    const pods = objects.of('Pod').matching('default', changed.spec.selector);
    const areNew = pods.every(({ spec }) => spec.containers[0].image === imageOf(changed));
    return replicas > 0 && areNew && pods.length === replicas && available(at) >= replicas;
  }
  if (outcome === 'finished')
    expect([time > 0 && isRolledOut(start + time - 1), isRolledOut(start + time)]).toEqual([false, true]);
  else {
    const { type, object } = writes.at(-1);
    expect(isRolledOut(END - 1)).toBe(false);
    expect(outcome).toBe(type === 'DELETED' ? 'deleted' : object.spec.replicas === 0 ? 'scaled to 0' : 'unfinished');
  }
}

test("Compare's sentence and figures are those of the charts, whatever is shown", () => {
  const edit = fc.oneof(
    release.map((kubernetes) => () => ({ kubernetes })),
    fc.nat(99).map((seed) => () => ({ seed })),
    fc.nat().map((n) => ({ steps }) => ({ steps: steps.toSpliced(1 + (n % (steps.length - 1)), 1) })),
  );
  const findings = new Set();
  check(
    [scenarios(`${END}ms`, 4), edit, fc.constantFrom(undefined, ...WORKLOADS.slice(0, 2))],
    (scenario, changesTo, shown) => {
      const sides = [scenario, { ...scenario, ...changesTo(scenario) }];
      const runs = new SideBySide(sides);
      runs.work(Infinity);
      const view = runs.view(shown);
      const sessions = sides.map((side) => played(side));
      findings.add(holdSentence(view, sessions));
      for (const [side, run] of view.runs.entries()) holdFigures(run, sessions[side], shown);
    },
    40,
  );
  expect(findings).toEqual(new Set(['alike', 'apart', 'rejoined']));
});

test("in the past, a chart's heading is the one that it had then", () => {
  check(
    [scenarios(`${END}ms`), fc.integer({ min: 1000, max: END - 1 })],
    (scenario, time) => {
      const [rewound, fresh] = [played(scenario), played(scenario, time)];
      rewound.seek(time);
      for (const kind of ['lifecycles', 'availability', 'termination']) {
        const query = { kind, from: 0, to: END };
        expect(render(fresh, 'chart', query)).toMatchObject({ ...render(rewound, 'pastTally', query), until: time });
        expect(render(rewound, 'pastTally', query).until).toBe(time);
      }
    },
    20,
  );
});
