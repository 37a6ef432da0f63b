// The page's model of a person's work, joined to the worker's session as the page joins them, on storage in memory.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draftPlan, scenarioPlan, undoneDraft, undoneVersions } from '../engine/dashboard/drafting.ts';
import { checkScenario, render, Session } from '../engine/dashboard/index.ts';
import { matches } from '../web/gallery/search.ts';
import { WorkKeeper } from '../web/work-keeper.ts';
import { applied, broughtBack, discarded, draftOf, edited, typed } from '../web/work.ts';

const WEB = { kind: 'Deployment', key: 'default/web' };
const EDITOR = 'Deployment default/web';
const START = checkScenario({
  format: 1,
  nodes: 1,
  steps: [{ at: '0s', run: 'kubectl create deployment web --image=web:1' }],
  duration: '10s',
});

function memory(entries = []) {
  const items = new Map(entries);
  const area = {
    items,
    isFull: false,
    keys: () => [...items.keys()],
    get: (key) => items.get(key),
    set: (key, text) => !area.isFull && Boolean(items.set(key, text)),
    remove: (key) => void items.delete(key),
  };
  return area;
}

/** The clock stands still, so nothing may rely on it to tell two changes apart. */
function browser(entries?) {
  let ids = 0;
  return { shelf: memory(entries), now: () => 1000, newId: () => `id${ids++}` };
}

class Tab {
  constructor(around, area = memory()) {
    Object.assign(this, { around, area, keeper: new WorkKeeper({ ...around, tab: area }) });
    if (this.keeper.resumable) this.open(this.keeper.resumable);
  }

  get work() {
    return this.keeper.work;
  }

  open(work = { id: this.around.newId(), scenario: START, original: START, address: '', time: 1000 }) {
    this.session = Session.resume(JSON.parse(JSON.stringify(work)));
    this.before = this.keeper.open({ drafts: [], earlierDrafts: [], ...work })?.id;
    return this.play(work.time);
  }

  play(time = this.session.cursor + 500) {
    this.session.seek(time);
    while (!this.session.work(100_000));
    return this;
  }

  rewrite(action) {
    const { at } = this.session.history;
    action(this.session);
    if (this.session.history.at !== at) this.keeper.change((work) => edited(work, this.session.saved));
    return this.play();
  }

  type(name, change) {
    const live = name === EDITOR ? render(this.session, 'editableText', WEB) : render(this.session, 'scenarioAsText');
    this.keeper.change((work) => typed(work, name, change(draftOf(work, name)?.text ?? live), live));
  }

  apply(name, winner) {
    const draft = draftOf(this.work, name);
    const plan = (name === EDITOR ? draftPlan : scenarioPlan)(this.session, {
      ...draft,
      target: WEB,
      winner,
    });
    if (plan.faults.length > 0) throw new Error(plan.faults[0].message);
    if (plan.conflicts.length > 0) return plan.conflicts;
    this.rewrite((session) =>
      plan.changes ? session.edit(checkScenario(plan.changes)) : session.act({ run: plan.commands[0] }, plan.files),
    );
    this.keeper.change((work) => applied(work, draft, this.session.history.at, 0));
    return [];
  }

  reloaded() {
    this.keeper.save();
    return new Tab(this.around, this.area);
  }
}

const marksIn = (value) => JSON.stringify(value).match(/mark\d+x/g) ?? [];
const timeless = (scenario) => ({ ...scenario, duration: undefined });

/** All that the page offers of a work: its drafts, its earlier texts, the undone versions, and each undo. */
function recoverable(work) {
  const session = Session.resume(JSON.parse(JSON.stringify(work)));
  const texts = [...work.drafts, ...work.earlierDrafts].map(({ text }) => text);
  for (const { version } of undoneVersions(session)) texts.push(undoneDraft(session, version).text);
  const latest = session.scenario;
  let undos = 0;
  for (; session.canUndo; undos++) {
    texts.push(session.scenario);
    session.undo();
  }
  expect(timeless(session.scenario)).toEqual(timeless(START));
  while (undos-- > 0) session.redo();
  expect(session.scenario).toEqual(latest);
  return marksIn(texts);
}

test('whatever is done in two tabs, undoing all gives the start, and nothing typed or applied is beyond recovery', () => {
  const seen = new Set();
  const ACTIONS = {
    act({ tab, mark, number }) {
      tab.play(1000 + number * 200);
      if (tab.session.isInPast) seen.add('fork');
      const before = tab.session.scenario;
      tab.rewrite((session) => session.act({ run: `kubectl label deployment web ${mark()}=a` }));
      expect(tab.session.previous).toEqual(before);
      expect(marksIn(tab.session.scenario)).toEqual(expect.arrayContaining(marksIn(before)));
    },
    interrupt({ tab, mark }) {
      tab.rewrite((session) => session.act({ run: `sleep 999 # ${mark()}` }));
      const before = tab.session.scenario;
      tab.rewrite((session) => session.interrupt(session.simulation.steps.length - 1));
      expect(tab.session.previous).toEqual(before);
    },
    edit: ({ tab, number }) => tab.rewrite((session) => session.edit({ ...session.scenario, seed: number })),
    revert: ({ tab }) => tab.rewrite((session) => session.edit(session.history.original)),
    undo: ({ tab }) => tab.rewrite((session) => session.undo()),
    redo: ({ tab }) => tab.rewrite((session) => session.redo()),
    type({ tab, name, mark }) {
      const [after, line] =
        name === EDITOR ? ['labels:\n', `    ${mark()}: a\n`] : ['steps:\n', `  - { at: 2s, run: echo ${mark()} }\n`];
      tab.type(name, (text) => text.replace(after, after + line));
    },
    apply({ tab, name }) {
      const draft = draftOf(tab.work, name);
      if (!draft) return;
      const shown = () => (name === EDITOR ? render(tab.session, 'editableText', WEB) : tab.session.scenario.steps);
      const [old, own] = [marksIn(draft.base), marksIn(draft.text)];
      const newer = marksIn(shown()).filter((mark) => !old.includes(mark));
      if (newer.length > 0) seen.add(`merge into ${name}`);
      tab.apply(name, 'mine');
      expect(marksIn(shown())).toEqual(expect.arrayContaining([...newer, ...own.filter((m) => !old.includes(m))]));
    },
    discard: ({ tab, name }) => tab.keeper.change((work) => discarded(work, name, 0)),
    bringBack({ tab, number }) {
      const earlier = tab.work.earlierDrafts[number % 3];
      if (earlier) tab.keeper.change((work) => broughtBack(work, earlier, 0));
    },
    reload({ tab }) {
      const next = tab.reloaded();
      expect([timeless(next.session.scenario), next.work.drafts]).toEqual([
        timeless(tab.session.scenario),
        tab.work.drafts,
      ]);
      expect([next.session.canUndo, next.session.canRedo]).toEqual([tab.session.canUndo, tab.session.canRedo]);
      return next;
    },
    openAnother: ({ tab }) => expect(tab.open().work.drafts).toEqual([]),
    back: ({ tab }) => tab.keeper.find(tab.before) && tab.open(tab.keeper.find(tab.before)),
    openCard: ({ tab, number }) => tab.open(tab.keeper.list()[number % 2]),
    // A tab is closed only when it says that all is saved. The new one is blank, or a duplicate of the other.
    close({ tab, other, number }) {
      tab.keeper.save();
      if (tab.keeper.unsaved.length > 0) return undefined;
      if (number % 2 > 0) return new Tab(tab.around, memory(other.area.items));
      const next = new Tab(tab.around);
      return next.open(next.keeper.list()[0]);
    },
    fillOrFreeStorage: ({ tab }) => void (tab.around.shelf.isFull = !tab.around.shelf.isFull),
  };
  const step = fc.record({
    action: fc.constantFrom(...Object.keys(ACTIONS), 'act', 'act', 'type', 'type', 'type', 'apply', 'apply', 'undo'),
    which: fc.constantFrom(0, 0, 0, 1),
    name: fc.constantFrom('scenario', EDITOR),
    number: fc.nat(99),
  });
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 28, size: 'max' }), (steps) => {
      const around = browser();
      const tabs = [new Tab(around).open(), new Tab(around).open()];
      const marks = [];
      for (const { action, which, ...given } of steps) {
        const [tab, other] = [tabs[which], tabs[1 - which]];
        const made = [];
        const mark = () => (made[0] ??= `mark${marks.length}x`);
        const next = ACTIONS[action]({ ...given, tab, other, mark });
        if (next instanceof Tab) tabs[which] = next;
        marks.push(...made);
        if (tabs[0].work.id === tabs[1].work.id && tab.work.saved) seen.add('one work in two tabs');
        if (tab.keeper.unsaved.length > 1) seen.add('left unsaved');
      }
      expect(tabs.flatMap(({ keeper }) => keeper.list()).flatMap(recoverable)).toEqual(expect.arrayContaining(marks));
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 50) },
  );
  expect(seen).toEqual(
    new Set(['fork', 'merge into scenario', `merge into ${EDITOR}`, 'one work in two tabs', 'left unsaved']),
  );
});

test('a full shelf keeps the earlier state, and the later one is not called saved until there is room', () => {
  const around = browser();
  const tab = new Tab(around).open().rewrite((session) => session.act({ run: 'echo one' }));
  around.shelf.isFull = tab.area.isFull = true;
  tab.rewrite((session) => session.act({ run: 'echo two' })).open();
  const cards = () => tab.keeper.list().map(({ changes, saved }) => [changes[0], saved !== undefined]);
  expect(cards()).toEqual([
    ['Added echo two', false],
    ['Added echo one', true],
  ]);
  around.shelf.isFull = false;
  tab.open(tab.keeper.find(tab.before));
  expect(cards()).toContainEqual(['Added echo two', true]);
});

test('text that is typed and taken back leaves nothing on the shelf', () => {
  const tab = new Tab(browser()).open();
  tab.type('scenario', (text) => `${text}#`);
  expect(tab.keeper.list()).toHaveLength(1);
  tab.type('scenario', (text) => text.slice(0, -1));
  expect(tab.keeper.list()).toEqual([]);
});

test('the tab and the drafts of version 0.1.0 survive, and its work can be undone to the original', () => {
  const file = new URL('../engine/tests/fixtures/released/0.1.0/local-storage.json', import.meta.url);
  const entries = Object.entries(JSON.parse(readFileSync(file, 'utf8')));
  const record = JSON.parse(entries[0][1]);
  const drafts = [
    ['Deployment\nscenario', 'format: 1\ntitle: Typed'],
    ['welcome\nnew', 'kind: Pod'],
  ];
  const area = memory([
    ['kubesim.tab', JSON.stringify({ ...record, address: '', playing: false })],
    ['kubesim.drafts', JSON.stringify(drafts)],
  ]);
  const tab = new Tab(browser(entries), area).reloaded();
  expect(tab.session.scenario).toEqual(record.scenario);
  expect(tab.keeper.list()).toMatchObject([
    { id: record.saved.id, drafts: [{ name: 'scenario', text: drafts[0][1] }] },
  ]);
  // Nothing says what that draft began as, so it is not applied without a choice.
  expect(tab.apply('scenario')).toMatchObject([{ place: 'The whole text' }]);
  expect(tab.rewrite((session) => session.undo()).session.scenario).toEqual(record.original);
  tab.open({ id: 'new', entry: 'welcome', scenario: START, original: START, time: 0 });
  expect(tab.work.drafts).toMatchObject([{ name: 'new', text: 'kind: Pod' }]);
  expect(area.get('kubesim.drafts')).toBe('[]');
});

test.each([
  '#96090',
  '(#96090),',
  'kubernetes/kubernetes#96090',
  'https://github.com/kubernetes/kubernetes/issues/96090#issuecomment-721',
  'https://example.org/#scenario=reports/96090',
])('the gallery finds %s', (query) => {
  expect([matches(query, 'reports/96090'), matches(query, 'reports/24039')]).toEqual([true, false]);
});
