import type { YAMLError } from 'yaml';

export const TEMPLATE =
  'this is an unrendered template. Render it first (helm template, envsubst or whatever fills it in), and use the result.';

const TEMPLATE_LINE = /^\s*(- +)?([\w./-]+: +[^"'#]*)?(\{\{|\{%)/;

/** Says what causes a syntax error and how to fix it, in place of the parser's words. Gives the line to look at. */
export function explainSyntax(
  { code, message }: YAMLError,
  lines: readonly string[],
  line: number,
): { problem: string; line: number } {
  const near = (pattern: RegExp): number | undefined =>
    [line, line + 1, line - 1].find((at) => pattern.test(lines[at - 1] ?? ''));
  if (near(/\{\{|\{%/)) {
    const first = lines.findIndex((text) => TEMPLATE_LINE.test(text)) + 1;
    if (first > 0) return { problem: TEMPLATE, line: first };
  }
  const tab = near(/^ *\t\s*\S/);
  if (tab) return { problem: 'a tab is used for indentation, which YAML forbids. Indent with spaces.', line: tab };
  const tight = near(/^\s*(- )?[\w./-]+:[^\s:]+\s*$/);
  if (tight && /IMPLICIT_KEY|MISSING_CHAR/.test(code))
    return { problem: 'a space is missing after the colon.', line: tight };
  if (code === 'BLOCK_AS_IMPLICIT_KEY' && /: .*: /.test(lines[line - 1] ?? '')) {
    return { problem: 'this line has ": " twice. Put the value in quotes, or each key on its own line.', line };
  }
  if (/BAD_INDENT|IMPLICIT_KEY/.test(code) && !/flow/i.test(message)) {
    // The parser reports the key whose value seems to continue, but it is the next line that is wrong.
    const at = code === 'BLOCK_AS_IMPLICIT_KEY' ? line + 1 : line;
    const problem =
      'the indentation is wrong here or just above, or this line is not "key: value". Keys of one mapping must line up.';
    return { problem, line: Math.min(at, lines.length) };
  }
  const detail = message.replace(/\.?$/, '.');
  return { problem: `this is not valid YAML or JSON: ${detail} Check the indentation, quotes and brackets.`, line };
}
