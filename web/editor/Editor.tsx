import { type RefObject, useRef } from 'react';
import type { Fault } from '../../engine/dashboard/drafting.ts';
import { lazy } from '../ui/lazy.tsx';

export type { Fault };

export interface EditorProps {
  label: string;
  text: string;
  placeholder?: string;
  faults: Fault[];
  /** Whether the text is manifests, whose fields can be completed. */
  completes?: boolean;
  /** The editor takes the focus whenever this is a new object, and goes to its line. */
  focus?: { line?: number };
  onChange: (text: string) => void;
  /** Gives true if it has a use of its own for the pasted text, which then stays out of the editor. */
  takesPaste?: (text: string) => boolean;
  /** Ctrl+Enter. */
  onSubmit: () => void;
  /** Ctrl+Z, when no typing is left to undo. */
  onUndo?: () => void;
}

const CodeEditor = lazy(() => import('./CodeEditor.tsx'), PlainEditor);

/** A YAML editor. It is a plain text box until CodeMirror has arrived. */
export function Editor({ className = '', ...props }: EditorProps & { className?: string }) {
  const caretRef = useRef<number>(undefined);
  return (
    <div
      className={`relative ${className}`}
      onPasteCapture={(event) => {
        if (!props.takesPaste?.(event.clipboardData.getData('text/plain'))) return;
        event.preventDefault();
        event.stopPropagation();
      }}
    >
      <div className="absolute inset-0">
        <CodeEditor {...props} caretRef={caretRef} />
      </div>
    </div>
  );
}

function PlainEditor({ caretRef, ...props }: EditorProps & { caretRef: RefObject<number | undefined> }) {
  return (
    <textarea
      aria-label={props.label}
      value={props.text}
      placeholder={props.placeholder}
      spellCheck={false}
      wrap="off"
      className="size-full resize-none py-1 pl-9 font-mono text-xs/4.5 -outline-offset-2"
      onChange={({ target }) => props.onChange(target.value)}
      onSelect={({ currentTarget }) => (caretRef.current = currentTarget.selectionEnd)}
      onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && props.onSubmit()}
    />
  );
}
