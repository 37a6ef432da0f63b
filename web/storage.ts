import { isEmbedded } from './store.ts';
import type { Area } from './work-records.ts';

const THEME = 'kubesim.theme';

export const local = area('localStorage');

export const session = area('sessionStorage');

export const readTheme = () => local.get(THEME);

export const writeTheme = (theme: string): void => void local.set(THEME, theme);

function area(name: 'localStorage' | 'sessionStorage'): Area {
  /** Storage may be forbidden or full, and then even naming it throws. */
  function attempt<Value>(action: (storage: Storage) => Value): Value | undefined {
    try {
      return isEmbedded ? undefined : action(window[name]);
    } catch {
      return undefined;
    }
  }
  return {
    keys: () => attempt(Object.keys) ?? [],
    get: (key) => attempt((storage) => storage.getItem(key)) ?? undefined,
    set: (key, text) => attempt((storage) => storage.setItem(key, text) ?? true) ?? false,
    remove: (key) => attempt((storage) => storage.removeItem(key)),
  };
}
