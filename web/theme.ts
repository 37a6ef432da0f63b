import { create } from 'zustand';
import { readTheme, writeTheme } from './storage.ts';

const system = matchMedia('(prefers-color-scheme: dark)');

/** The system's theme, until the person chooses the other. */
export const useTheme = create(() => ({ isDark: system.matches }));

export function toggleTheme(): void {
  const isDark = !useTheme.getState().isDark;
  const theme = isDark === system.matches ? 'system' : isDark ? 'dark' : 'light';
  writeTheme(theme);
  apply(theme);
}

function apply(theme: string): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ isDark: theme === 'dark' || (theme !== 'light' && system.matches) });
}

apply(readTheme() ?? 'system');
system.addEventListener('change', () => apply(document.documentElement.dataset.theme ?? 'system'));
