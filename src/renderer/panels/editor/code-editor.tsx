import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { DraftFile } from '../../../protocol/session.ts';
import { EDITOR_OPTIONS, getJsonWorker, monaco } from '../../code/monaco.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import type { EditorId } from '../../model/changes.ts';
import { changedLines, MODELS, rangeOf, showCheck } from './models.ts';
import './completion.ts';

const viewStates = new Map<EditorId, monaco.editor.ICodeEditorViewState | null>();

export function CodeEditor({ id, changedKeys }: { id: EditorId; changedKeys: readonly string[] }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const check = useSlice('draft', (state) => state.check);
  const problem = useSlice('draft', (state) => state.sought);

  useEffect(() => {
    const created = monaco.editor.create(host.current!, {
      ...EDITOR_OPTIONS,
      ...DRAFT_OPTIONS,
      model: MODELS[id],
      ariaLabel: `${DraftFile[id]} editor`,
    });
    created.restoreViewState(viewStates.get(id) ?? null);
    created.addAction({
      id: 'leave',
      label: 'Leave the editor',
      keybindings: [monaco.KeyCode.Escape],
      precondition: '!suggestWidgetVisible && !findWidgetVisible && !editorHasMultipleSelections',
      run: () => host.current?.focus(),
    });
    // A worker that starts at the first key answers about later text, and its completion then overwrites too much.
    created.onDidFocusEditorText(() => void getJsonWorker().then((workerFor) => workerFor(MODELS[id].uri)));
    setEditor(created);
    return () => {
      viewStates.set(id, created.saveViewState());
      created.dispose();
    };
  }, [id]);

  // Another scenario is read from its top, where the examples say what to try.
  useEffect(
    () =>
      workbench.draft.subscribe(({ draft, unrelated }, before) => {
        if (unrelated && before.ranAs !== null && draft !== before.draft) editor?.setScrollTop(0);
      }),
    [editor],
  );

  useEffect(() => {
    if (check) showCheck(check);
  }, [check]);

  useEffect(() => {
    const marks = editor?.createDecorationsCollection(changedLines(id, changedKeys));
    return () => marks?.clear();
  }, [editor, id, changedKeys]);

  useEffect(() => {
    if (!editor || problem?.file !== DraftFile[id]) return;
    editor.setSelection(rangeOf(problem));
    editor.revealRangeInCenterIfOutsideViewport(rangeOf(problem));
    editor.focus();
    workbench.draft.problemShown();
  }, [editor, id, problem]);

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
      aria-label={`${DraftFile[id]}. Enter edits it, and Esc leaves it.`}
      tabIndex={0}
      onKeyDown={enter}
      onClick={passFocusIn}
      data-testid={`${id}-editor`}
    />
  );
}

const DRAFT_OPTIONS = {
  wordWrap: 'on',
  // Monaco would also break a number at its point.
  wordWrapBreakAfterCharacters: ' \t,/',
  wrappingIndent: 'indent',
  folding: false,
  lineDecorationsWidth: 10,
  quickSuggestions: { strings: true, other: true, comments: false },
  wordBasedSuggestions: 'off',
  // A dotted key is completed, and selected by a double click, as one word.
  wordSeparators: '{}:,"\' ',
  occurrencesHighlight: 'off',
  dropIntoEditor: { enabled: false },
  // "Paste as" pastes a moment later, and not at all if another key comes first.
  pasteAs: { enabled: false },
  autoSurround: 'never',
  tabIndex: -1,
} as const satisfies monaco.editor.IStandaloneEditorConstructionOptions;
