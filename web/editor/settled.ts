import { useEffect, useState } from 'react';

const PAUSE_IN_TYPING = 350;

/** The answer to a question, asked again whenever it has changed and then stayed the same for a moment. */
export function useSettled<Answer>(question: (() => Promise<Answer>) | undefined): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(
      async () => {
        const given = await question?.();
        if (isCurrent) setAnswer(given);
      },
      question ? PAUSE_IN_TYPING : 0,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [question]);
  return question && answer;
}
