import 'monaco-editor/languages/definitions/cpp/register';
import 'monaco-editor/languages/definitions/python/register';
import 'monaco-editor/languages/definitions/typescript/register';
import { FileCode } from 'lucide-react';
import type { ReactElement } from 'react';
import { FileEditor } from '../../code/file-editor.tsx';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { attempt, Button, EmptyState, Loading, Select, useKept } from '../../ui/index.ts';
import { ProgramGate } from './program-gate.tsx';
import './program.css';

const KEPT = { chosen: '' };

export function CodePanel(): ReactElement {
  return <ProgramGate promise="A controller of your own is edited here.">{() => <Code />}</ProgramGate>;
}

function languageOf(name: string): string {
  if (name.endsWith('.py')) return 'python';
  return /\.[cm]?[jt]s$/.test(name) ? 'typescript' : /\.[ch](pp|c)?$/.test(name) ? 'cpp' : 'plaintext';
}

function Code(): ReactElement {
  const { files, obstacle } = useSlice('program');
  const [{ chosen }, keep] = useKept(KEPT);
  const file = files.find(({ token }) => token === chosen) ?? files.at(0);
  const modified = useWorkbench(({ files: open }) => open.isModified(file?.token));
  if (obstacle) {
    return (
      <EmptyState icon={FileCode} title="Its code cannot be edited here">
        {obstacle}
      </EmptyState>
    );
  }
  if (!file) return <Loading />;
  const options = files.map(({ token, name }) => ({ value: token, label: name }));
  return (
    <div className="pane">
      <div className="toolbar program-bar">
        {files.length > 1 ? (
          <Select label="File" value={file.token} options={options} onChange={(token) => keep({ chosen: token })} />
        ) : (
          <span className="truncate">{file.name}</span>
        )}
        <span className="grow muted">{modified && '•'}</span>
        <Button
          title="Save, and run again from step 0"
          onClick={() => void attempt(() => workbench.program.runFromStart())}
        >
          Run from the start
        </Button>
        <Button
          title="Save, warm the code up on what it was told so far, and let it drive on from the cursor"
          onClick={() => void attempt(() => workbench.program.runFromCursor())}
        >
          Run from the cursor
        </Button>
      </div>
      <div className="grow">
        <FileEditor key={file.token} token={file.token} language={languageOf(file.name)} />
      </div>
    </div>
  );
}
