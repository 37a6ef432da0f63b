import { useEffect, useState } from 'react';
import { extraWorker } from '../sweep/pool.ts';

export interface OwnWorker {
  remote: ReturnType<typeof extraWorker>;
  /** Why it no longer answers. */
  death?: string;
}

/** A worker that lives as long as the component, so that the run on screen is left alone. */
export function useOwnWorker(): OwnWorker | undefined {
  const [worker, setWorker] = useState<OwnWorker>();
  useEffect(() => {
    const life = new AbortController();
    const remote = extraWorker(life.signal, (death) => setWorker({ remote, death }));
    setWorker({ remote });
    return () => life.abort();
  }, []);
  return worker;
}
