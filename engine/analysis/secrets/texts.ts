import type { Scenario, Step } from '../../scenario/format.ts';
import { isList, isRecord } from '../../util/json.ts';

export const nameOf = ({ index, step }: { index: number; step: Step }): string => `step ${index + 1} (at ${step.at})`;

interface PlacedText {
  place: string;
  text: string;
  isScript: boolean;
  isExpectation: boolean;
}

/** Times and versions are no free text. */
const FIXED = /^(at|until|within|throughout|duration|kubernetes|startTime)$/;

/** Every free text in a scenario, and the names of its files. */
export function textsOf({ steps = [], files = {}, ...rest }: Scenario): PlacedText[] {
  const below = (place: string, value: unknown, key = ''): PlacedText[] => {
    if (typeof value === 'string')
      return [{ place, text: value, isScript: key === 'run', isExpectation: key === 'expect' }];
    const entries = isList(value) || isRecord(value) ? Object.entries(value) : [];
    return entries.flatMap(([name, child]) => (FIXED.test(name) ? [] : below(place, child, name)));
  };
  return [
    ...steps.flatMap((step, index) => below(nameOf({ index, step }), step)),
    ...Object.entries(files).flatMap((file) => below(`the file ${file[0]}`, file)),
    ...Object.entries(rest).flatMap(([key, value]) => below(`"${key}"`, { [key]: value })),
    ...below('"images"', Object.keys(rest.images ?? {})),
  ];
}

/** The scenario with `rewrite` applied to its prose, commands, expectations and files. */
export function rewritten(scenario: Scenario, rewrite: (text: string) => string): Scenario {
  const inTexts = <Texts extends object>(texts: Texts): Texts => ({
    ...texts,
    ...Object.fromEntries(
      Object.entries(texts).flatMap(([key, text]) =>
        typeof text === 'string' && !FIXED.test(key) ? [[key, rewrite(text)]] : [],
      ),
    ),
  });
  const { steps, claims, files } = scenario;
  return {
    ...inTexts(scenario),
    ...(steps && { steps: steps.map(inTexts) }),
    ...(claims && { claims: claims.map(inTexts) }),
    ...(files && { files: Object.fromEntries(Object.entries(files).map(([name, text]) => [name, rewrite(text)])) }),
  };
}
