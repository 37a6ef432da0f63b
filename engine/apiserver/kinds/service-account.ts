import type { ServiceAccount } from '../../model/types/index.ts';
import { AGE, column, CORE, type Kind } from './kind.ts';

export const serviceAccount: Kind<ServiceAccount> = {
  names: { kind: 'ServiceAccount', short: ['sa'] },
  ...CORE,
  columns: [column('Secrets', ({ secrets = [] }) => secrets.length), AGE],
};
