import { Circle, CircleDot, TriangleAlert, User } from 'lucide-react';
import type { ViewResult } from '../../engine/dashboard/index.ts';
import { clockTime } from '../format.ts';

/** A journal entry in words. */
export type Line = ViewResult<'changes'>['rows'][number];

const MARKS = {
  step: [User, 'text-accent'],
  action: [CircleDot, 'text-accent'],
  failure: [TriangleAlert, 'text-bad'],
  routine: [Circle, 'text-muted'],
} as const;

export function Mark({ weight, className = '' }: { weight: Line['weight']; className?: string }) {
  const [Icon, tone] = MARKS[weight];
  return <Icon className={`size-3.5 shrink-0 ${tone} ${className}`} />;
}

/** A cause and its effect are often milliseconds apart: `1:42.031`. */
export const preciseTime = (time: number): string => `${clockTime(time)}.${String(time % 1000).padStart(3, '0')}`;
