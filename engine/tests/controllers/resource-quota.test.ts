import { expect, test } from 'vitest';
import { run } from '../run.ts';

const usedAt = (result, second) => result.objects('ResourceQuota', second)[0].status.used;

test('a pod that is stuck Terminating frees its quota at the next full recount', () => {
  const steps = [
    '0s kubectl create quota small --hard=pods=1',
    '1s kubectl run web --image=web:1',
    '10s node power-off --hosting web',
    '11s kubectl delete pod web --wait=false',
  ];
  const result = run({ steps, duration: '6m' });
  expect(result.objects('Pod')).toHaveLength(1);
  expect([usedAt(result, 120), usedAt(result, 360)]).toEqual([{ pods: '1' }, { pods: '0' }]);
});

test('a quota counts what was there before it, and a delete frees it', () => {
  const steps = [
    '0s kubectl create deployment web --image=web:1',
    '5s kubectl create quota small --hard=count/deployments.apps=3',
    '10s kubectl delete deployment web',
  ];
  const result = run({ steps });
  expect([9, 11].map((second) => usedAt(result, second)['count/deployments.apps'])).toEqual(['1', '0']);
});
