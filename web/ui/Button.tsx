import type { ComponentProps } from 'react';
import { perform } from '../actions.ts';

const LOOKS = {
  primary: 'bg-accent text-on-accent hover:brightness-95',
  plain: 'border bg-panel hover:bg-sunken',
  quiet: 'text-muted hover:bg-sunken hover:text-ink',
};

type Props = ComponentProps<'button'> & { look?: keyof typeof LOOKS };

export function Button({ look = 'plain', className = '', ...props }: Props) {
  const shape =
    'inline-flex h-7 min-w-7 shrink-0 cursor-pointer items-center justify-center gap-1.5 rounded-md px-2 font-medium whitespace-nowrap';
  return (
    <button
      type="button"
      className={`${shape} disabled:cursor-default disabled:opacity-50 [&_svg]:size-4 ${LOOKS[look]} ${className}`}
      {...props}
    />
  );
}

/** A button that stands for a step, and shows which. */
export function CommandButton({ run, ...props }: Props & { run: string }) {
  return <Button title={run} onClick={() => void perform(run)} {...props} />;
}
