import type { Target } from '../../engine/dashboard/index.ts';
import { inspect } from '../actions.ts';

export const nameOf = ({ key }: Target): string => key.replace(/^default\//, '');

/** An object's kind and name. The name opens it in the inspector. */
export function ObjectLink({ target }: { target: Target }) {
  return (
    <>
      {target.kind}{' '}
      <button type="button" className="link text-left wrap-anywhere" onClick={() => inspect(target)}>
        {nameOf(target)}
      </button>
    </>
  );
}
