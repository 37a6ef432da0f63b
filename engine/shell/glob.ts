import { Fatal } from './errors.ts';
import { compilePattern, escapePattern, type Pattern, type Spend } from './pattern.ts';

/** In a glob, a backslash makes the next character plain. */
export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]]/g, '\\$&');

export function matchesGlob(glob: string, text: string, spend: Spend): boolean {
  return compile(`^${translate(glob, '.*')}$`, spend).test(text);
}

export function matchingPaths(glob: string, paths: string[], spend: Spend): string[] {
  const pattern = compilePattern(`^${translate(glob, '[^/]*')}$`, '', spend);
  return typeof pattern === 'string' ? [] : paths.filter((path) => pattern.test(path));
}

/** `${text#glob}`, and the same with `##`, `%` and `%%`. */
export function trim(text: string, operator: string, glob: string, spend: Spend): string {
  const source = operator.startsWith('#')
    ? `^${translate(glob, operator === '#' ? '.*?' : '.*')}(.*)$`
    : `^(${operator === '%' ? '.*' : '.*?'})${translate(glob, '.*')}$`;
  return compile(source, spend).findAll(text, 1)[0] ?? text;
}

function translate(glob: string, star: string): string {
  return glob.replace(/\\.|\[[!^]?(?:\[:[a-z]+:\]|[^[\]]){1,100}\]|./gs, (token) => {
    if (token === '*') return star;
    if (token === '?') return '.';
    if (token.length > 2) return token.replace(/^\[!/, '[^');
    return escapePattern(token.slice(-1));
  });
}

function compile(source: string, spend: Spend): Pattern {
  const pattern = compilePattern(source, 's', spend);
  if (typeof pattern === 'string') throw new Fatal(`bad pattern: ${pattern}`);
  return pattern;
}
