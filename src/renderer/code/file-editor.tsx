import { useEffect, useRef, type ReactElement } from 'react';
import { useSlice, workbench } from '../hooks/workbench.ts';
import { DiskNotice } from '../widgets/disk-notice.tsx';
import { EditorFrame, replaceText, useEditor } from './editor-frame.tsx';
import { monaco } from './monaco.ts';

/** Edits a file that `workbench.files.open` has opened. Ctrl+S saves it along with the draft. */
export function FileEditor({ token, language }: { token: string; language: string }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const name = useSlice('files', () => workbench.files.file(token)?.name ?? '');
  const text = useSlice('files', () => workbench.files.file(token)?.text ?? '');
  const model = modelOf(token, language);
  const editor = useEditor(host, model, name);
  useEffect(() => replaceText(model, text), [model, text]);
  return (
    <div className="pane">
      <DiskNotice token={token} />
      <div className="grow">
        <EditorFrame host={host} editor={editor} name={name} testId="file-editor" />
      </div>
    </div>
  );
}

/** A model lasts as long as the window, so that undo outlives a change of tab. */
function modelOf(token: string, language: string): monaco.editor.ITextModel {
  const uri = monaco.Uri.parse(`furrow:/files/${token}`);
  const known = monaco.editor.getModel(uri);
  if (known) return known;
  const model = monaco.editor.createModel(workbench.files.file(token)?.text ?? '', language, uri);
  model.onDidChangeContent(() => workbench.files.edit(token, model.getValue()));
  return model;
}
