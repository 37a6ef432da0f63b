import { splitKey, type Target } from './meta.ts';

/** As a command names an object: `pod/web -n team`. */
export function commandName({ kind, key }: Target): string {
  const { namespace = 'default', name } = splitKey(key);
  return `${kind.toLowerCase()}/${name}${namespace === 'default' ? '' : ` -n ${namespace}`}`;
}
