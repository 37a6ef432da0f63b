import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError, run } from '../../index.ts';
import { readInput } from '../../scenario/input.ts';
import { decodeText } from '../../scenario/manifests/text.ts';

const WEB = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: app
          image: web:1
`;
const WEB_JSON = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: {
    replicas: 2,
    selector: { matchLabels: { app: 'web' } },
    template: { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'app', image: 'web:1' }] } },
  },
};
const SCENARIO =
  'format: 1\nkubernetes: 1.20\nnodes: 1\nsteps:\n  - at: 0s\n    run: kubectl get nodes -o name\n    expect: node/node-1\n';

const last = (result, kind, name) =>
  result.changes.findLast(({ object }) => object.kind === kind && (name === undefined || object.metadata.name === name))
    ?.object;
const indent = (text, by) => text.replace(/^(?=.)/gm, by);
const refusal = (text) => {
  try {
    readInput(text, 'app.yaml');
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
  return 'accepted';
};

const AS_SAVED = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  'UTF-16': (text) => decodeText(Buffer.from(`\ufeff${text}`, 'utf16le'), 'app.yaml'),
  'non-breaking spaces': (text) => text.replaceAll(' ', '\u00a0'),
  'an indented block': (text) => indent(text, '    '),
  'a quotation': (text) => indent(text, '> '),
  'empty documents': (text) => `---\n# nothing\n---\n${text}...\n---\n`,
  'Markdown with prose': (text) => `Here is mine: it fails.\n\n\`\`\`yaml\n${text}\`\`\`\n\nAny ideas?\n`,
};

describe('a manifest', () => {
  test.each([
    ...Object.entries(AS_SAVED).map(([name, save]) => [name, save(WEB)]),
    ['JSON with tabs', JSON.stringify(WEB_JSON, null, '\t')],
    ['a List', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [WEB_JSON] })],
    ['a JSON array', JSON.stringify([WEB_JSON])],
    ['a here-document', `cat <<EOF | kubectl apply -f -\n${WEB}EOF\n`],
    ['a file written and applied', `cat > web.yaml <<'EOF'\n${WEB}EOF\nkubectl apply -f web.yaml\n`],
    [
      'prose without fences',
      `Use this one:\n\n${WEB}\nThen run it like so:\n\n$ kubectl apply -f deploy.yaml\ndeployment.apps/web created\n`,
    ],
    [
      'a dump under its command',
      `$ kubectl get deploy web -o yaml\n${WEB.replace('metadata:', 'metadata:\n  uid: abc\n  resourceVersion: "7"')}status:\n  replicas: 9\n`,
    ],
    [
      'anchors and merge keys',
      WEB.replace('matchLabels:', 'matchLabels: &labels').replace(
        'labels:\n        app: web',
        'labels:\n        <<: *labels',
      ),
    ],
  ])('runs as %s', (_, text) => {
    const result = run(text);
    expect(result.steps.map(({ stdout, stderr }) => stdout + stderr)).toEqual(['deployment.apps/web created\n']);
    expect(last(result, 'Deployment').status).toMatchObject({ replicas: 2, availableReplicas: 2 });
  });

  test('has the scalars that kubectl gives it', () => {
    const pod = last(
      run(`apiVersion: v1
kind: Pod
metadata: { name: a, annotations: { day: 2016-10-31, time: 12:30, dot: . } }
spec:
  hostNetwork: yes
  containers: [{ name: a, image: a }]
  volumes: [{ name: v, configMap: { name: c, defaultMode: 0644, optional: on } }]
`),
      'Pod',
    );
    expect(Object.entries(pod.metadata.annotations)).toEqual(
      expect.arrayContaining([
        ['day', '2016-10-31'],
        ['time', '12:30'],
        ['dot', '.'],
      ]),
    );
    expect(pod.spec).toMatchObject({ hostNetwork: true });
    expect(pod.spec.volumes[0].configMap).toMatchObject({ defaultMode: 420, optional: true });
  });

  test('may have `__proto__` as a key', () => {
    const { data } = last(
      run('apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: { __proto__: b }'),
      'ConfigMap',
      'a',
    );
    expect(Object.entries(data)).toEqual([['__proto__', 'b']]);
  });

  test('keeps a fence that is only text in it', () => {
    const text =
      'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: docs\ndata:\n  readme: |\n    ```\n    kubectl get pods\n    ```\n';
    expect(last(run(text), 'ConfigMap', 'docs').data.readme).toBe('```\nkubectl get pods\n```\n');
  });

  test('gets its namespace as a step, and is told so', () => {
    const { scenario, notes } = readInput(WEB.replace('name: web', 'name: web\n  namespace: shop'), 'app.yaml');
    expect(scenario.steps.map((step) => step.run)).toEqual([
      'kubectl create namespace shop',
      'kubectl apply -f app.yaml',
    ]);
    expect(notes).toEqual(['The namespace shop did not exist, so it is created first.']);
  });

  test('is created when it has only a generateName', () => {
    expect(run(WEB.replace('name: web', 'generateName: web-')).steps[0].stdout).toMatch(
      /^deployment.apps\/web-\w{5} created\n$/,
    );
  });

  test('picks the last release that serves its API version, unless one is chosen', () => {
    const old = WEB.replace('apps/v1', 'extensions/v1beta1');
    expect(readInput(old, 'app.yaml').notes).toEqual([
      'This runs on 1.15, the last release that serves Deployment as extensions/v1beta1.',
    ]);
    expect(last(run(old), 'Deployment').status.availableReplicas).toBe(2);
    expect(run(readInput(old, 'app.yaml', '1.34').scenario).steps[0].stderr).toContain(
      'no matches for kind "Deployment"',
    );
  });
});

test.each(Object.entries(AS_SAVED))('a scenario runs as %s', (_, save) => {
  expect(run(save(SCENARIO))).toMatchObject({ kubernetes: 'v1.20.0', steps: [{ met: true }] });
});

test('the order of keys and the spelling of a time do not change a run', () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).toReversed()) : value;
  const digest = (manifest) => run(JSON.stringify(manifest)).digest;
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'a', labels: { b: '1', c: '2' } },
    spec: WEB_JSON.spec.template.spec,
  };
  expect(digest(JSON.parse(JSON.stringify(pod), reversed))).toBe(digest(pod));
  expect(digest({ ...pod, metadata: { name: 'a', labels: { b: '2', c: '1' } } })).not.toBe(digest(pod));
  expect(run('format: 1\nstartTime: 2025-06-01 12:00:00+0200').scenario.startTime).toBe('2025-06-01T12:00:00+02:00');
});

test('commands become steps, without their prompts and output', () => {
  const text =
    '$ kubectl create deployment web \\\n    --image=web:1\ndeployment.apps/web created\n[root@master ~]# kubectl get pods -w\nNAME READY\nk scale deploy web --replicas=3\n';
  expect(readInput(text, 'paste').scenario.steps).toEqual([
    { at: '0s', run: 'kubectl create deployment web \\\n    --image=web:1' },
    { at: '0s', run: 'kubectl get pods -w' },
    { at: '10s', run: 'k scale deploy web --replicas=3' },
  ]);
});

const laughs = Array.from(
  { length: 12 },
  (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`).join(',')}]`,
).join('\n');

test.each([
  ['a tab', WEB.replace('  name: web', '\tname: web'), /^app.yaml, line 4: a tab .* Indent with spaces/],
  [
    'lost indentation',
    WEB.replace('  name: web', 'name: web'),
    /line 4: unknown field "name".* belongs under "metadata"/,
  ],
  ['no indentation at all', WEB.replace(/^ +/gm, ''), /line \d+: .*indentation/],
  ['uneven indentation', WEB.replace('  selector', '   selector'), /line 7: the indentation is wrong/],
  [
    'a misspelt field',
    WEB.replace('replicas', 'replica'),
    /line 6: unknown field "spec.replica".* Did you mean "replicas"\?/,
  ],
  [
    'a wrong type',
    WEB.replace('replicas: 2', 'replicas: "2"'),
    /line 6: .*spec.replicas must be a whole number, not "2". Remove the quotes/,
  ],
  [
    'a number for text',
    WEB.replace('        app: web', '        app: 1.5'),
    /line 13: .* must be text, not 1.5. Put it in quotes/,
  ],
  ['a duplicate key', WEB.replace('replicas: 2', 'replicas: 2\n  replicas: 3'), /line 7: duplicate key "replicas"/],
  ['two objects run together', WEB + WEB, /line 18: .* Put a line "---"/],
  ['a Helm value', WEB.replace('2', '{{ .Values.replicas }}'), /line 6: .*unrendered template/],
  [
    'a Helm condition',
    WEB.replace('  replicas', '  {{- if .Values.on }}\n  replicas'),
    /line 6: .*unrendered template/,
  ],
  ['a shell variable', WEB.replace('web:1', '${IMAGE}'), /line 17: \$\{IMAGE\}: .*unrendered template/],
  ['curly quotes', WEB.replace('web:1', '“web:1”'), /line 17: .*curly quotes/],
  ['a misspelt kind', WEB.replace('Deployment', 'Deploymnet'), /line 2: .* Did you mean "Deployment"\?/],
  ['a fault inside a fence', `Look:\n\n\`\`\`\n${WEB.replace('replicas', 'replica')}\`\`\``, /line 9: unknown field/],
  ['only prose', 'It does not work.', /there is no Kubernetes object/],
  [
    'a misspelt scenario key',
    'format: 1\nsteps:\n  - at: 0s\n    rnu: ls\n',
    /line 4: steps\[0\].rnu is not a known key. Did you mean "run"\?/,
  ],
  ['a duration without a unit', 'format: 1\nduration: 90\n', /line 2: duration must be a duration with its unit/],
  ['an unknown behaviour', 'format: 1\nbehaviours: { controlerRef: false }\n', /Did you mean "controllerRef"\?/],
  ['a newer format', 'format: 2\nanything: new\n', /format 2.* Use a newer kubesim/],
  ['too many nodes', 'format: 1\nnodes: 1000000\n', /nodes must be a whole number from 0 to 10000/],
  ['too long a run', 'format: 1\nduration: 9000h\n', /past the limit/],
  ['too much text', `${WEB}#${'x'.repeat(9 << 20)}`, /past the limit of 8 MiB/],
  ['too many lines', WEB + '\n'.repeat(200_000), /past the limit of 200000 lines/],
  ['too many tokens', `kind: [${'1,'.repeat(1e6)}]`, /past the limit of 1000000 tokens/],
  [
    'deep indentation',
    `kind:${Array.from({ length: 2000 }, (_, i) => `\n${' '.repeat(i + 1)}a:`).join('')}`,
    /nested past/,
  ],
  ['deep nesting', `kind: ${'['.repeat(100_000)}`, /nested past the limit/],
  ['an alias bomb', `kind: Pod\na0: &a0 x\n${laughs}`, /aliases expanded, it is past the limit/],
])('%s is refused with its place and cure', (_, text, message) => {
  expect(refusal(text)).toMatch(message);
});

test('damaged input gives a run or a clear error', () => {
  const scraps = fc.constantFrom(
    '',
    '\t',
    '\n',
    ' ',
    ':',
    '- ',
    '{{',
    '"',
    '*a',
    '&a ',
    '<<: ',
    '[',
    '}',
    '---\n',
    '```',
    '~',
    '-1',
    '1e99',
    '__proto__',
    'kubectl ',
    '\\',
  );
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(12), scraps), { minLength: 1, maxLength: 3 });
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.constantFrom(WEB, JSON.stringify(WEB_JSON), SCENARIO), damage, (whole, cuts) => {
      const text = cuts.reduce(
        (rest, [at, length, scrap]) =>
          rest.slice(0, at % rest.length) + scrap + rest.slice((at % rest.length) + length),
        whole,
      );
      const outcome = refusal(text) === 'accepted' ? `ran to ${run(text).digest}` : refusal(text);
      expect(outcome).toMatch(/^ran to [0-9a-f]{16}$|\w+ \w+/);
      outcomes.add(outcome.startsWith('ran to'));
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(outcomes.size).toBe(2);
});
