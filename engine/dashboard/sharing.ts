import { markdownReport } from '../analysis/markdown.ts';
import { type Blanking, blankSecrets } from '../analysis/secrets/index.ts';
import { formatDuration } from '../kernel/duration.ts';
import { durationOf } from '../scenario/format.ts';
import { toUrl } from '../scenario/to-link.ts';
import { formatScenario } from '../scenario/to-text.ts';
import type { Session } from './session.ts';

export interface ShareOptions {
  base: string;
  /** The moment that the link opens at. */
  time: number;
  keepsSecrets: boolean;
}

/** Makes every form in which a run is passed on. It takes the run as it is now, and works a slice at a time. */
export class Sharing {
  private readonly own;
  private readonly check;
  private blanking: Blanking | undefined;
  /** Of the check for Secrets, from 0 to 1. */
  progress = 0;

  constructor({ scenario, simulation }: Session) {
    this.own = { scenario, outcome: simulation.outcome(), steps: simulation.steps.map((run) => ({ ...run })) };
    this.check = blankSecrets(scenario, this.own.outcome.time);
  }

  /** Gives true once the check is over. */
  work(): boolean {
    if (this.blanking) return true;
    const next = this.check.next();
    if (next.done) this.blanking = next.value;
    else this.progress = next.value;
    return this.blanking !== undefined;
  }

  /** There are no `forms` until they are known to hold no Secret, unless Secrets are kept. */
  view({ base, time, keepsSecrets }: ShareOptions) {
    const { blanking, progress } = this;
    const state = {
      secrets: blanking?.result ?? ('checking' as const),
      progress,
      reasons: blanking?.result === 'refused' ? blanking.reasons : [],
    };
    const sent = keepsSecrets || blanking?.result === 'none' ? this.own : blanking?.result === 'blanked' && blanking;
    if (!sent) return { ...state, forms: undefined };
    const { scenario, outcome, steps } = sent;
    const url = toUrl(base, { scenario, time, outcome });
    const until = outcome.time === durationOf(scenario) ? '' : ` --for ${formatDuration(outcome.time)}`;
    const forms = {
      url,
      outcome,
      /** The command that prints the same digest. */
      check: `kubesim run LINK${until}`,
      file: formatScenario(scenario),
      markdown: markdownReport(scenario, steps, url),
    };
    return { ...state, forms };
  }
}
