import { acceptCompletion, autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yamlLanguage } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Compartment, type Extension, Transaction } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder as showing } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { engine } from '../engine.ts';
import type { EditorProps } from './Editor.tsx';

const typing = new Compartment();

/** Typing can be undone only in the text that it was done in. In another, it would mix the two. */
export function forgetTyping(view: EditorView): void {
  for (const extension of [[], history()]) view.dispatch({ effects: typing.reconfigure(extension) });
}

/** Tab only accepts a completion. Otherwise it moves the focus on, and Ctrl+] and Ctrl+[ indent. */
export function extensions({ label, placeholder = '', completes, onChange, onSubmit, onUndo }: EditorProps): Extension {
  const handledBy = (action?: () => void) => (): boolean => {
    action?.();
    return true;
  };
  return [
    keymap.of([
      { key: 'Ctrl-Enter', run: handledBy(onSubmit) },
      { key: 'Meta-Enter', run: handledBy(onSubmit) },
      { key: 'Tab', run: acceptCompletion },
      ...defaultKeymap,
      ...historyKeymap,
      { key: 'Mod-z', run: handledBy(onUndo) },
    ]),
    typing.of(history()),
    lineNumbers(),
    showing(placeholder),
    yamlLanguage,
    syntaxHighlighting(COLOURS),
    THEME,
    completes ? autocompletion({ override: [suggest], icons: false }) : [],
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    EditorView.updateListener.of(({ state, transactions }) => {
      if (transactions.some((change) => change.docChanged && !change.annotation(Transaction.remote)))
        onChange(state.doc.toString());
    }),
  ];
}

const suggest: CompletionSource = async (context) => {
  const word = context.matchBefore(/[\w./]+/);
  if (!word && !context.explicit && !context.matchBefore(/: /)) return null;
  const options = await engine.fieldSuggestions(context.state.doc.toString(), context.pos);
  return { from: word?.from ?? context.pos, options, validFor: /^[\w./]*$/ };
};

const token = (name: string): string => `var(--color-${name})`;

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: token('accent') },
  { tag: tags.string, color: token('good') },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: token('muted') },
]);

const THEME = EditorView.theme({
  '&': { height: '100%', fontSize: '0.75rem' },
  '&.cm-focused': { outline: 'none' },
  // Over the gutter, which would hide an outline.
  '&.cm-focused::after': {
    content: '""',
    position: 'absolute',
    inset: '0',
    border: `2px solid ${token('accent')}`,
    borderRadius: '4px',
    pointerEvents: 'none',
  },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.5' },
  '.cm-content': { caretColor: token('ink') },
  '.cm-gutters': { background: token('panel'), color: token('muted'), border: 'none', minWidth: '1.875rem' },
  '.cm-gutter': { flex: '1' },
  '.cm-placeholder': { color: token('muted') },
  '.cm-lintRange-error': {
    background: 'none',
    textDecoration: `underline wavy ${token('bad')}`,
    textDecorationSkipInk: 'none',
  },
  '.cm-tooltip': {
    background: token('panel'),
    border: `1px solid ${token('line')}`,
    borderRadius: '6px',
    maxWidth: '32rem',
  },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: token('accent'), color: token('on-accent') },
});
