import { useEffect, useMemo, useRef, type ReactElement } from 'react';
import { DraftFile } from '../../../protocol/session.ts';
import { EditorFrame, useEditor } from '../../code/editor-frame.tsx';
import { getJsonWorker, monaco } from '../../code/monaco.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import type { EditorId } from '../../model/changes.ts';
import { changedLines, MODELS, rangeOf, showCheck } from './models.ts';
import './completion.ts';

export function CodeEditor({ id, changedKeys }: { id: EditorId; changedKeys: readonly string[] }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const editor = useEditor(host, MODELS[id], DraftFile[id], DRAFT_OPTIONS);
  const check = useSlice('draft', (state) => state.check);
  const problem = useSlice('draft', (state) => state.sought);

  // A worker that starts at the first key answers about later text, and its completion then overwrites too much.
  useEffect(() => {
    editor?.onDidFocusEditorText(() => void getJsonWorker().then((workerFor) => workerFor(MODELS[id].uri)));
  }, [editor, id]);

  // Another scenario is read from its top, where the examples say what to try.
  useEffect(
    () =>
      workbench.draft.subscribe((now, before) => {
        if (now.draft !== before.draft && now.base !== before.base) editor?.setScrollTop(0);
      }),
    [editor],
  );

  useEffect(() => {
    if (check) showCheck(check);
  }, [check]);

  useEffect(() => {
    const marks = editor?.createDecorationsCollection(changedLines(MODELS[id], id, changedKeys));
    return () => marks?.clear();
  }, [editor, id, changedKeys]);

  useEffect(() => {
    if (!editor || problem?.file !== DraftFile[id]) return;
    editor.setSelection(rangeOf(problem));
    editor.revealRangeInCenterIfOutsideViewport(rangeOf(problem));
    editor.focus();
    workbench.draft.problemShown();
  }, [editor, id, problem]);

  return <EditorFrame host={host} editor={editor} name={DraftFile[id]} testId={`${id}-editor`} />;
}

/** A run's text, with the values that a branch changed marked. */
export function RunText({
  id,
  text,
  markedKeys,
}: {
  id: EditorId;
  text: string;
  markedKeys: readonly string[];
}): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const name = `The run's ${id}`;
  const model = useMemo(() => {
    const uri = monaco.Uri.parse(`furrow:/run/${id}.json`);
    return monaco.editor.getModel(uri) ?? monaco.editor.createModel('', 'json', uri);
  }, [id]);
  const editor = useEditor(host, model, name, RUN_OPTIONS);
  useEffect(() => {
    model.setValue(text);
    const marks = editor?.createDecorationsCollection(changedLines(model, id, markedKeys));
    return () => marks?.clear();
  }, [editor, model, id, text, markedKeys]);
  return <EditorFrame host={host} editor={editor} name={name} testId={`run-${id}`} />;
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
  suggest: { showIcons: false },
} as const satisfies monaco.editor.IStandaloneEditorConstructionOptions;

const RUN_OPTIONS = {
  ...DRAFT_OPTIONS,
  readOnly: true,
  readOnlyMessage: { value: 'A saved run cannot change. Choose "Edit a copy", or go back to the draft.' },
} as const;
