import { useCallback, useEffect, useRef, useState } from 'react';
import { extraWorker } from '../sweep/pool.ts';

export interface OwnWorker {
  /** Starts it, the first time. */
  reach: () => ReturnType<typeof extraWorker>;
  /** Why it no longer answers. */
  death: string | undefined;
}

/** A worker that lives no longer than the component, so that the run on screen is left alone. */
export function useOwnWorker(): OwnWorker {
  const [death, setDeath] = useState<string>();
  const started = useRef<{ life: AbortController; remote: ReturnType<typeof extraWorker> }>(undefined);
  const reach = useCallback(() => {
    const life = new AbortController();
    started.current ??= { life, remote: extraWorker(life.signal, setDeath) };
    return started.current.remote;
  }, []);
  useEffect(
    () => () => {
      started.current?.life.abort();
      started.current = undefined;
    },
    [],
  );
  return { reach, death };
}
