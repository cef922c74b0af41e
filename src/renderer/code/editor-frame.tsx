/** What every editor in the window shares: its life, and how the keyboard enters and leaves it. */
import { useEffect, useState, type KeyboardEvent, type ReactElement, type RefObject } from 'react';
import { EDITOR_OPTIONS, monaco } from './monaco.ts';
import './editor-frame.css';

type Editor = monaco.editor.IStandaloneCodeEditor;
type Host = RefObject<HTMLDivElement | null>;

const viewStates = new WeakMap<monaco.editor.ITextModel, monaco.editor.ICodeEditorViewState | null>();

/** An editor of `model` inside `hostRef`. It comes back scrolled as it was left. `options` must not change. */
export function useEditor(
  hostRef: Host,
  model: monaco.editor.ITextModel,
  name: string,
  options?: monaco.editor.IStandaloneEditorConstructionOptions,
): Editor | undefined {
  const [editor, setEditor] = useState<Editor>();
  useEffect(() => {
    const all = { ...EDITOR_OPTIONS, tabIndex: -1, ...options, model, ariaLabel: `${name} editor` };
    const created = monaco.editor.create(hostRef.current!, all);
    created.restoreViewState(viewStates.get(model) ?? null);
    created.addAction({
      id: 'leave',
      label: 'Leave the editor',
      keybindings: [monaco.KeyCode.Escape],
      precondition: '!suggestWidgetVisible && !findWidgetVisible && !editorHasMultipleSelections',
      run: () => hostRef.current?.focus(),
    });
    setEditor(created);
    return () => {
      viewStates.set(model, created.saveViewState());
      created.dispose();
    };
  }, [hostRef, model, name, options]);
  return editor;
}

/** Sets a model's whole text, as one step that can be undone. */
export function replaceText(model: monaco.editor.ITextModel, text: string): void {
  if (text === model.getValue()) return;
  model.pushStackElement();
  model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
  model.pushStackElement();
}

interface FrameProps {
  host: Host;
  editor: Editor | undefined;
  name: string;
  testId: string;
}

export function EditorFrame({ host, editor, name, testId }: FrameProps): ReactElement {
  // Inside Monaco, Tab indents. So Tab stops on this frame instead, Enter goes in, and Esc comes back out.
  const enter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.target !== event.currentTarget) return;
    event.preventDefault();
    editor?.focus();
  };
  // Some parts of Monaco take no focus. After a click there, typing must not drive the simulation.
  const passFocusIn = (): void => {
    if (document.activeElement === host.current) editor?.focus();
  };
  return (
    <div
      ref={host}
      className="editor"
      role="group"
      aria-label={`${name}. Enter edits it, and Esc leaves it.`}
      tabIndex={0}
      onKeyDown={enter}
      onClick={passFocusIn}
      data-testid={testId}
    />
  );
}
