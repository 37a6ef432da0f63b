import { useEffect, useEffectEvent, useState } from 'react';

const PAUSE_IN_TYPING = 350;

/** A state that takes the answer to `question` whenever `input` has changed and then stayed the same for a moment. */
export function useSettled<Answer>(input: string | undefined, question: () => Promise<Answer>) {
  const [answer, setAnswer] = useState<Answer>();
  const askNow = useEffectEvent(question);
  if (input === undefined && answer !== undefined) setAnswer(undefined);
  useEffect(() => {
    let isCurrent = input !== undefined;
    const timer = setTimeout(async () => {
      const given = isCurrent ? await askNow() : undefined;
      if (isCurrent) setAnswer(given);
    }, PAUSE_IN_TYPING);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [input]);
  return [answer, setAnswer] as const;
}
