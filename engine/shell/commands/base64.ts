import { fromBase64, isBase64, toBase64 } from '../../util/base64.ts';
import { Failure } from '../errors.ts';
import { integer, readText, type Utility } from './utility.ts';

export const base64: Utility = {
  flags: 'dDw:',
  long: { decode: 'd', wrap: 'w' },
  *run(paths, shell, flags) {
    const text = yield* readText(paths, shell);
    shell.session.budget.spend(text.length / 16);
    if (flags.has('d') || flags.has('D')) {
      const encoded = text.replace(/[\r\n]/g, '');
      if (!isBase64(encoded)) throw new Failure('invalid input');
      return shell.out(fromBase64(encoded));
    }
    const width = integer(flags.get('w') ?? '76');
    const encoded = toBase64(text);
    if (width <= 0) return shell.out(encoded);
    for (let from = 0; from < encoded.length; from += width) shell.out(`${encoded.slice(from, from + width)}\n`);
  },
};
