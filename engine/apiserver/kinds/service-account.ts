import type { ServiceAccount } from '../../model/types/index.ts';
import { AGE, column, CORE, type Kind, NAME } from './kind.ts';

export const serviceAccount: Kind<ServiceAccount> = {
  names: { kind: 'ServiceAccount', short: ['sa'] },
  served: CORE,
  generation: false,
  columns: [NAME, column('Secrets', ({ secrets = [] }) => secrets.length), AGE],
};
