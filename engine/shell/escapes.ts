const LETTERS = new Map(Object.entries({ a: '\x07', b: '\b', e: '\x1b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }));

/** Reads backslash escapes as `printf`, `echo -e` and `tr` do. */
export function unescape(text: string): string {
  return text.replace(/\\(0?[0-7]{1,3}|x[\da-fA-F]{1,2}|[abefnrtv\\'])/g, (_, code: string) => {
    if (code.startsWith('x')) return String.fromCharCode(parseInt(code.slice(1), 16));
    return /\d/.test(code) ? String.fromCharCode(parseInt(code, 8)) : (LETTERS.get(code) ?? code);
  });
}

/** Writes a word so that a shell reads it back unchanged. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
