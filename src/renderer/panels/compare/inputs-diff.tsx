import { useEffect, useRef, type ReactElement } from 'react';
import type { RunLabel } from '../../../protocol/compare.ts';
import { EDITOR_OPTIONS, monaco } from '../../code/monaco.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call } from '../../hooks/workbench.ts';
import { EmptyState, ErrorState, Loading } from '../../ui/index.ts';

/** Every resolved parameter and scenario key of two runs, with what they share folded away. */
export function InputsDiff({ baseline, run }: { baseline: RunLabel; run: RunLabel }): ReactElement {
  const ids = [baseline.id, run.id];
  const load = (): Promise<string[]> => Promise.all(ids.map((runId) => call('compare.inputs', { runId })));
  const { data, error, retry } = useLoad(ids, load, { subject: ids.join() });
  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (!data) return <Loading />;
  if (data[0] === data[1])
    return <EmptyState title="The inputs are the same">Every scenario key and vehicle parameter agrees.</EmptyState>;
  return <DiffEditor original={data[0]} modified={data[1]} />;
}

function DiffEditor(texts: { original: string; modified: string }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const editor = monaco.editor.createDiffEditor(host.current!, {
      ...EDITOR_OPTIONS,
      readOnly: true,
      lineNumbers: 'off',
      renderGutterMenu: false,
      renderOverviewRuler: false,
      renderSideBySideInlineBreakpoint: 700,
      hideUnchangedRegions: { enabled: true, contextLineCount: 2 },
    });
    const [original, modified] = [texts.original, texts.modified].map((text) =>
      monaco.editor.createModel(text, 'json'),
    );
    const model = editor.createViewModel({ original, modified });
    editor.setModel(model);
    keepNamed(editor.getOriginalEditor(), "The baseline's inputs");
    keepNamed(editor.getModifiedEditor(), "The run's inputs");
    return () => {
      for (const part of [model, editor, original, modified]) part.dispose();
    };
  }, [texts.original, texts.modified]);
  return <div ref={host} className="inputs-diff" />;
}

/** The diff editor blanks the accessible names of its two sides whenever it lays them out anew. */
function keepNamed(side: monaco.editor.ICodeEditor, ariaLabel: string): void {
  const name = (): void => side.updateOptions({ ariaLabel });
  name();
  side.onDidChangeConfiguration(name);
}
