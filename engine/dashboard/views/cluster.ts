import type { Target } from '../../api/meta.ts';
import type { Session } from '../session.ts';

export const objectAt = (session: Session, { kind, key }: Target) => session.moment().objects.of(kind).get(key);

export * from './playing.ts';
