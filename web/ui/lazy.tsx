import { type ComponentType, type ReactNode, useEffect, useState } from 'react';

/**
 * A component whose code loads on first use, and which shows `Meanwhile` until then. React's own `lazy` suspends, and
 * Suspense then holds the component back for 300 ms, however soon its code arrives.
 */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Meanwhile?: ComponentType<Props>,
): (props: Props) => ReactNode {
  let arrived: ComponentType<Props> | undefined;
  return function Lazy(props) {
    const [{ Loaded, error }, setOutcome] = useState<{ Loaded?: ComponentType<Props>; error?: unknown }>({
      Loaded: arrived,
    });
    useEffect(() => {
      if (Loaded) return;
      load().then(
        (module) => setOutcome({ Loaded: (arrived = module.default) }),
        (failure: unknown) => setOutcome({ error: failure }),
      );
    }, [Loaded]);
    if (error) throw error;
    const Shown = Loaded ?? Meanwhile;
    return Shown && <Shown {...props} />;
  };
}
