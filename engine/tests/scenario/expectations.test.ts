import { describe, expect, test } from 'vitest';
import { blankSecrets } from '../../analysis/secrets/index.ts';
import { run } from '../../index.ts';

const check = (step) => run({ format: 1, duration: '10s', steps: [{ at: '0s', ...step }] }).steps[0];
const REPLICAS = "kubectl get deployment absent -o jsonpath='{.status.replicas}'";

describe('a command that failed', () => {
  test.each([
    [REPLICAS, '< 2'],
    [REPLICAS, '== 0'],
    [`${REPLICAS} 2>/dev/null`, '< 2'],
    [`${REPLICAS} | cat`, '< 2'],
    [`echo $(${REPLICAS})`, '< 1'],
    ['kubectl get pod absent | wc -l', '< 2'],
    ['kubectl get pod absent | grep -c Running', '< 2'],
    ['kubectl get pdos | wc -l', '0'],
    ['kubectl get pdos | grep -c Running || true', '0'],
    ['kubectl get pods --no-such-flag', ''],
    ['kubcetl get pods | wc -l', '< 1'],
    ['cat absent.txt | wc -l', '0'],
    ['false', '< 2'],
    ['echo 1; exit 3', '< 2'],
  ])('%s does not meet "%s"', (command, wanted) => {
    expect(check({ run: command, expect: wanted })).toMatchObject({ met: false, unmet: { reason: 'failed' } });
    for (const span of ['throughout', 'within'])
      expect(check({ run: command, expect: wanted, [span]: '2s' }).unmet.reason).toBe('failed');
  });

  test.each([
    ['kubectl get pods | grep -c Terminating', '0'],
    ['kubectl get pods | grep -c Terminating', '< 2'],
    ['kubectl get nodes | grep NotReady', ''],
    ['kubectl get pods -o name | wc -l', '< 1'],
    ['kubectl get pod absent -o name', ''],
    ['kubectl get pod absent -o name', '/^$/'],
    ['kubectl get pod absent -o name | wc -l', '0'],
    ['kubectl get pod absent -o name | grep -c absent', '< 1'],
    ['kubectl get pod absent 2>&1', '/NotFound/'],
    ['kubectl get pod absent; echo $?', '!= 0'],
    ['kubectl get node node-1 absent -o name', 'node/node-1'],
    ['kubectl create namespace default', ''],
    [`${REPLICAS} || echo 0`, '< 2'],
    [`${REPLICAS} 2>/dev/null | wc -c`, '< 2'],
    ['test -f absent.txt', ''],
  ])('%s still meets "%s"', (command, wanted) => {
    const result = check({ run: command, expect: wanted });
    expect(result.met).toBe(true);
    expect(result).not.toHaveProperty('unmet');
  });
});

test.each([
  [{ run: REPLICAS }, 'failed', /failed \(Error from server \(NotFound\)/],
  [{ run: 'exit 7' }, 'failed', /exit code 7/],
  [{ run: 'sleep 60; echo 3' }, 'stillRunning', /still running when the run ended/],
  [{ run: 'echo 3', throughout: '1m' }, 'stillRunning', /still running/],
  [{ run: 'echo 3', at: '1m' }, 'neverStarted', /ended before the step started/],
  [{ run: 'sleep 60', until: '2s' }, 'interrupted', /interrupted/],
  [{ run: 'echo 4' }, 'otherOutput', /printed "4"/],
  [{ run: 'echo a | grep b' }, 'otherOutput', /printed nothing/],
])('%o says why it is unmet', (step, reason, message) => {
  expect(check({ ...step, expect: '3' }).unmet).toEqual({ reason, message: expect.stringMatching(message) });
});

test("a Secret's value is blanked in claims and hints", () => {
  const value = 'Zx9-long-password';
  const create = { at: '0s', run: `kubectl create secret generic db --from-literal=password=${value}` };
  const steps = [{ ...create, expect: '/created/', name: 'made', note: 'Made.', hint: `Look for ${value}.` }];
  const claims = [{ text: `It holds ${value}.`, holdsIf: 'made' }];
  const work = blankSecrets({ format: 1, kubernetes: '1.34', about: 'A Secret.', claims, steps, duration: '5s' }, 0);
  let next = work.next();
  while (!next.done) next = work.next();
  expect(next.value.result).toBe('blanked');
  expect(JSON.stringify(next.value.scenario)).not.toContain(value);
});
