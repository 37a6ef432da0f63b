import { setDiagnostics } from '@codemirror/lint';
import { type Line, Transaction } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { EditorProps } from './Editor.tsx';
import { extensions, forgetTyping } from './extensions.ts';

/** `caretRef` is where the person was in the plain text box that this takes over from. */
export default function CodeEditor(props: EditorProps & { caretRef: RefObject<number | undefined> }) {
  const { text, faults, focus, caretRef } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  // At once, so that `text` is never behind what has been typed.
  const onChange = useEffectEvent((typed: string) => flushSync(() => props.onChange(typed)));
  const onSubmit = useEffectEvent(() => props.onSubmit());
  const onUndo = useEffectEvent(() => props.onUndo?.());
  const create = useEffectEvent(
    () =>
      new EditorView({
        parent: parent.current ?? undefined,
        doc: text,
        selection: { anchor: Math.min(caretRef.current ?? 0, text.length) },
        extensions: extensions({ ...props, onChange, onSubmit, onUndo }),
      }),
  );

  useLayoutEffect(() => {
    const view = (editor.current = create());
    if (caretRef.current !== undefined && document.activeElement === document.body) view.focus();
    return () => view.destroy();
  }, [caretRef]);

  useLayoutEffect(() => {
    const view = editor.current;
    const shown = view?.state.doc.toString() ?? text;
    if (!view || shown === text) return;
    view.dispatch({ changes: difference(shown, text), annotations: Transaction.remote.of(true) });
    forgetTyping(view);
  }, [text]);

  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const diagnostics = faults.map(({ line, message }) => {
      const { from, to, text: content } = lineIn(view, line);
      return { from: from + Math.max(0, content.search(/\S/)), to, severity: 'error' as const, message };
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [faults]);

  useEffect(() => {
    const view = editor.current;
    if (!focus) return;
    view?.focus();
    view?.dom.scrollIntoView({ block: 'nearest' });
    if (focus.line) view?.dispatch({ selection: { anchor: lineIn(view, focus.line).to }, scrollIntoView: true });
  }, [focus]);

  return <div ref={parent} className="h-full" />;
}

const lineIn = ({ state: { doc } }: EditorView, line = 1): Line => doc.line(Math.min(Math.max(1, line), doc.lines));

/** The one range that differs, so that the caret and the scroll position stay. */
function difference(before: string, after: string): { from: number; to: number; insert: string } {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
