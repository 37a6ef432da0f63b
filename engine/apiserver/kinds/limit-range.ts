import { milli } from '../../model/quantity.ts';
import type { LimitRange, ResourceList } from '../../model/types/index.ts';
import { each, refine } from '../defaults/fill.ts';
import { CORE, CREATED_AT, type Kind } from './kind.ts';

export const limitRange: Kind<LimitRange> = {
  names: { kind: 'LimitRange', short: ['limits'] },
  ...CORE,
  setDefaults: (range) => refine(range, { spec: defaultLimits }),
  validate(root, { spec }) {
    root.at('spec').each('limits', spec.limits, (at, { min = {}, max = {} }) => {
      for (const [name, most] of Object.entries(max))
        if (milli(min[name]) > milli(most))
          at.at('min').key(name).invalid(min[name], `min value ${min[name]} is greater than max value ${most}`);
    });
  },
  columns: [CREATED_AT],
};

const defaultLimits = (spec: LimitRange['spec']): LimitRange['spec'] =>
  refine(spec, {
    limits: each((item) => {
      if (item.type !== 'Container') return item;
      const limit = merged(item.max, item.default);
      return { ...item, default: limit, defaultRequest: merged(merged(item.min, limit), item.defaultRequest) };
    }),
  });

const merged = (weaker?: ResourceList, stronger?: ResourceList): ResourceList | undefined =>
  weaker && stronger ? { ...weaker, ...stronger } : (stronger ?? weaker);
