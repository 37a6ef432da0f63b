import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDuration } from '../../kernel/duration.ts';
import { toYaml } from '../../kubectl/printers/yaml.ts';
import { humanDuration } from '../../model/cells.ts';
import { JsonPath } from '../../model/jsonpath/index.ts';
import { JsonPathError } from '../../model/jsonpath/parse.ts';
import { readManifests } from '../../scenario/manifests/yaml.ts';

describe('JSONPath', () => {
  const data = {
    kind: 'List',
    items: [
      { name: 'a', size: 1, labels: { 'example.com/tier': 'web' }, ports: [80, 443] },
      { name: 'b', size: 5, ready: true, ports: [] },
      { name: 'c)', size: 10, ready: false, ports: null },
    ],
  };
  const evaluate = (template) =>
    new JsonPath(template)
      .find(data)
      .map((values) => values.join(' '))
      .join('');

  const examples = [
    ['kind is {$.kind}', 'kind is List'],
    ['{.items[-1].size} {.items[:2].size} {.items[::2].size} {.items[2,0].size}', '10 1 5 1 10 10 1'],
    ["{.items[*]['name','size']}", 'a b c) 1 5 10'],
    ['{.items[0].labels.example\\.com/tier} {.items[0].labels.*}', 'web web'],
    ['{..size}', '1 5 10'],
    ['{.items[?(@.size >= 5)].size}|{.items[?(@.name=="c)")].size}', '5 10|10'],
    ['{.items[?(@.ready)].size}|{.items[?(@.ready!=true)].size}', '5 10|10'],
    ['{range .items[*]}{.size}:{range .ports[*]}{@},{end}{"\\n"}{end}.', '1:80,443,\n5:\n10:\n.'],
    ['{.absent.deeper}{.constructor}', ''],
  ];

  test.each(examples)('%s', (template, printed) => expect(evaluate(template)).toBe(printed));

  test.each([
    ['{.kind', 'unclosed action'],
    ['{.items[0', 'unterminated array'],
    ['{.items[3]}', 'array index out of bounds: index 3, length 3'],
    ['{.kind[0]}', 'string is not array or slice'],
    ['{.items[?(@.size=="5")]}', 'incompatible types for comparison'],
    ['{.items[?(@.size=5)]}', 'unrecognized filter operator ='],
    ['{end}', 'not in range, nothing to end'],
  ])('refuses %s', (template, message) => expect(() => evaluate(template)).toThrow(message));

  test('a damaged template is evaluated or refused, and nothing else', () => {
    const piece = fc.constantFrom('', ...'{}[]()?@$.*,:-\'"\\ =<!0a\n'.split(''), '..', 'range ', '{end}', '[?(');
    const damage = fc.array(fc.tuple(fc.nat(60), fc.nat(3), piece), { minLength: 1, maxLength: 4 });
    const outcomes = new Set();
    const property = fc.property(fc.constantFrom(...examples), damage, ([intact], edits) => {
      const template = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), intact);
      try {
        new JsonPath(template).find(data);
        outcomes.add('evaluated');
      } catch (error) {
        if (!(error instanceof JsonPathError)) throw error;
        outcomes.add('refused');
      }
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
    expect(outcomes.size).toBe(2);
  });
});

test('printed YAML reads back as the same value', () => {
  const piece = fc.constantFrom(
    ...' \n\t:#-\'"\\|*é\u0001\u{1f600}'.split(/(?:)/u),
    ...'yes null 1 0x1f 1e3 1:30 2025-01-01 --- word'.split(' '),
    'a few more words '.repeat(4),
  );
  const text = fc.string({ unit: piece, maxLength: 6 });
  const { map } = fc.letrec((tie) => ({
    map: fc.dictionary(fc.stringMatching(/^[\w./-]{1,5}$/), tie('value'), { maxKeys: 3, noNullPrototype: true }),
    value: fc.oneof({ maxDepth: 3 }, text, fc.integer(), fc.array(tie('value'), { maxLength: 3 }), tie('map')),
  }));
  const property = fc.property(map, (value) => {
    expect(readManifests(toYaml({ value }), 'a.yaml').documents[0].value).toEqual({ value });
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  ['-2s', '<invalid>'],
  ['-1s', '0s'],
  ['119s', '119s'],
  ['2m', '2m'],
  ['9m59s', '9m59s'],
  ['179m59s', '179m'],
  ['7h59m', '7h59m'],
  ['47h59m', '47h'],
  ['49h', '2d1h'],
  ['193h', '8d'],
  ['17544h', '2y1d'],
])('an age of %s reads %s', (age, printed) => expect(humanDuration(parseDuration(age))).toBe(printed));
