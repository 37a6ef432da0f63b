import { formatDuration } from '../../kernel/duration.ts';
import { durationOf } from '../../scenario/format.ts';
import { toUrl } from '../../scenario/link.ts';
import { markdownReport } from '../../analysis/markdown.ts';
import { withoutSecrets } from '../../analysis/secrets.ts';
import { Simulation } from '../../simulation/simulation.ts';
import { formatScenario } from '../../scenario/text.ts';
import type { Session } from '../session.ts';

/** The most work that replaying a run without its Secrets may take. */
const REPLAY_BUDGET = 200_000;

export const scenario = (session: Session) => session.scenario;

export const scenarioFile = (session: Session): string => formatScenario(session.scenario);

/** Every form in which a run is passed on. */
export function shared(
  session: Session,
  { base, time, keepsSecrets }: { base: string; time: number; keepsSecrets: boolean },
) {
  const whole = session.scenario;
  const blanked = withoutSecrets(whole);
  const sent = keepsSecrets ? whole : blanked;
  // Blanking changes the outcome and what the steps print, so neither may be taken from the run on screen.
  const run = sent === whole ? session.simulation : new Simulation(sent);
  const outcome = sent === whole || run.runUntil(session.frontier, REPLAY_BUDGET) ? run.outcome() : undefined;
  const url = toUrl(base, { scenario: sent, time, outcome });
  const until = outcome && outcome.time !== durationOf(sent) ? ` --for ${formatDuration(outcome.time)}` : '';
  return {
    url,
    outcome,
    /** The command that prints the same digest. */
    check: `kubesim run LINK${until}`,
    hasSecrets: blanked !== whole,
    file: formatScenario(sent),
    markdown: markdownReport(sent, run.steps, url),
  };
}
