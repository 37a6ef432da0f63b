import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { deflateSync } from 'fflate';
import { expect, test } from 'vitest';
import { markdownReport } from '../../analysis/markdown.ts';
import { InputError, run } from '../../index.ts';
import { hashText } from '../../kernel/random.ts';
import { readInput } from '../../scenario/input.ts';
import { parseLink } from '../../scenario/link.ts';
import { parseScenario } from '../../scenario/text.ts';
import { toUrl } from '../../scenario/to-link.ts';
import { formatScenario } from '../../scenario/to-text.ts';

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');
const scenario = parseScenario(fixture('format-1.yaml'));
const url = toUrl('https://example.org/kubesim/', { scenario, time: 1500 });

test.each(readdirSync(new URL('../fixtures', import.meta.url)).filter((name) => name.startsWith('format-')))(
  '%s still opens whole',
  (name) => {
    const result = run(fixture(name));
    expect(result.scenario).toEqual(scenario);
    expect(result.steps.filter(({ met }) => met === false)).toEqual([]);
  },
);

test('a link gives back its scenario and moment, even wrapped by a mail program', () => {
  expect(parseLink(url.replace(/.{70}/g, '$&\n'))).toMatchObject({ scenario, time: 1500 });
});

test.each([
  (link) => `${link}.`,
  (link) => `${link})`,
  (link) => `${link}%20`,
  (link) => `${link}%20and%20more`,
  (link) => `${link}?utm_source=chat`,
  (link) => `(see ${link}), and be brief`,
  (link) => `Look at #12: "${link}" a1`,
  (link) => `<${link}|${link.slice(0, 60)}…>`,
  (link) => `[${link.slice(0, 60)}…](<${link}>)`,
  (link) => `_${link}_`,
  (link) => `\`\`\`\n${link}\n\`\`\``,
  (link) => `<iframe src="${link.replace('#', '?embed#')}" title="kubesim"></iframe>`,
  (link) => `https://mail.example/?url=${encodeURIComponent(link)}&data=1`,
  (link) => link.replace(/[_-]/g, '\\$&'),
  (link) => link.replace(/.{70}/g, '$&%0D%0A'),
  (link) => link.replace(/.{70}/g, '$&=\r\n'),
  (link) => link.replace(/.{70}/g, '$&\u200b'),
  (link) => `> > ${link.replace(/.{70}/g, '$&\n> > ')}`,
])('a link opens as %s, but not with a character missing', (dress) => {
  expect(readInput(dress(url), '').scenario).toEqual(scenario);
  expect(() => readInput(dress(url.slice(0, 99) + url.slice(100)), '')).toThrow(/cut off or damaged/);
  expect(() => readInput(dress(url.slice(0, -20)), '')).toThrow(/cut off or damaged/);
});

test('a scenario that mentions a link is no link', () => {
  expect(readInput(`about: See ${url}\nformat: 1`, '').scenario.about).toContain(url);
});

test('a saved scenario reads back unchanged', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('1.20', 'on', '007', 'null', '', ' a\n\tb \n\n'),
      (text, awkward) => {
        const saved = {
          format: 1,
          kubernetes: '1.20',
          title: awkward,
          steps: [{ at: '0s', run: text, expect: awkward }],
          files: { [awkward]: text, a: awkward },
        };
        expect(parseScenario(formatScenario(saved))).toEqual(saved);
      },
    ),
    { seed: 1 },
  );
});

test('a link that is cut off or has any character changed is reported as damaged', () => {
  const start = url.indexOf('#') + 4;
  fc.assert(
    fc.property(
      fc.integer({ min: start, max: url.length - 1 }),
      fc.constantFrom('', 'A', 'z', '0', '_', '.', '%'),
      fc.boolean(),
      (at, letter, isCut) => {
        fc.pre(letter !== url[at]);
        expect(() =>
          parseLink(url.slice(0, at) + letter + (isCut && at < url.length - 1 ? '' : url.slice(at + 1))),
        ).toThrow(/cut off or damaged/);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('a link of a newer format says so', () => {
  expect(() => parseLink(url.replace('#s1.', '#s2.'))).toThrow(/format 2.* newer kubesim/);
});

const signed = (bytes) => {
  const body = `s1.${Buffer.from(bytes).toString('base64url')}`;
  return `#${body}.${hashText(body).toString(16).padStart(8, '0')}`;
};

test('a link with a true checksum is still not trusted', () => {
  expect(() => parseLink(signed(deflateSync(new Uint8Array(20 << 20).fill(32))))).toThrow(/past the limit/);
  fc.assert(
    fc.property(
      fc.oneof(
        fc.uint8Array(),
        fc.json().map((json) => deflateSync(Buffer.from(json))),
      ),
      (bytes) => {
        expect(() => parseLink(signed(bytes))).toThrow(InputError);
      },
    ),
    { seed: 1 },
  );
});

test('nothing in a scenario can break out of the code in its Markdown report', () => {
  const hostile = {
    format: 1,
    kubernetes: '1.34',
    title: '`\n<img src=x>',
    files: { 'a.yaml': '```\n![](https://example.org/x)\u001b[2J' },
  };
  expect(markdownReport(hostile, [], 'https://example.org/#s1')).toMatchInlineSnapshot(`
    "### \`\` \` <img src=x> \`\`

    [Replay it in kubesim](<https://example.org/#s1>): a simulated Kubernetes 1.34, seed 1.

    \`a.yaml\`

    \`\`\`\`yaml
    \`\`\`
    ![](https://example.org/x)�[2J
    \`\`\`\`
    "
  `);
});
