/** The draft's two texts as Monaco holds them, with their schemas, problems and marks. */
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Problem } from '../../../core/errors.ts';
import { overridesJsonSchema, scenarioJsonSchema } from '../../../core/scenario/json-schema.ts';
import { OVERRIDE_PREFIX, pathOf } from '../../../core/scenario/settings.ts';
import { DraftFile, type DraftCheck } from '../../../protocol/session.ts';
import { replaceText } from '../../code/editor-frame.tsx';
import { jsonDefaults, monaco } from '../../code/monaco.ts';
import { workbench } from '../../hooks/workbench.ts';
import type { EditorId } from '../../model/changes.ts';

/** The two models last as long as the window, so that undo outlives a change of tab. */
export const MODELS = { scenario: createModel('scenario'), overrides: createModel('overrides') };

function createModel(id: EditorId): monaco.editor.ITextModel {
  const field = `${id}Text` as const;
  const model = monaco.editor.createModel(
    workbench.draft.state.draft[field],
    'json',
    monaco.Uri.parse(`furrow:/${id}.json`),
  );
  model.updateOptions({ tabSize: 2 });
  let loading = false;
  model.onDidChangeContent(() => loading || workbench.draft.edit({ [field]: model.getValue() }));
  workbench.draft.subscribe(({ draft, base }, before) => {
    if (draft[field] === before.draft[field]) return;
    loading = true;
    // Undo must not bring one file's text into another.
    if (base === before.base) replaceText(model, draft[field]);
    else model.setValue(draft[field]);
    loading = false;
  });
  return model;
}

let schemaValues = '';

/** Monaco completes and explains. The problems that it shows are the service's, which are what blocks Run. */
export function showCheck({ parameters, problems, warnings }: DraftCheck): void {
  for (const id of ['scenario', 'overrides'] as const) {
    const markers = (list: readonly Problem[], severity: monaco.MarkerSeverity): monaco.editor.IMarkerData[] =>
      list
        .filter(({ file, line }) => file === DraftFile[id] && line)
        .map((problem) => ({ ...rangeOf(problem), severity, message: problem.message }));
    const { Error: error, Warning: warning } = monaco.MarkerSeverity;
    monaco.editor.setModelMarkers(MODELS[id], 'furrow', [...markers(problems, error), ...markers(warnings, warning)]);
  }
  // New options restart the worker. A draft that is broken for the moment may come with no base values.
  if (schemaValues === JSON.stringify(parameters) || (schemaValues && Object.keys(parameters).length === 0)) return;
  schemaValues = JSON.stringify(parameters);
  const schemas = { scenario: scenarioJsonSchema(parameters), overrides: overridesJsonSchema(parameters) };
  jsonDefaults.setDiagnosticsOptions({
    validate: false,
    allowComments: true,
    schemas: Object.entries(schemas).map(([id, schema]) => ({
      uri: `furrow:/${id}.schema`,
      fileMatch: [`${id}.json`],
      schema,
    })),
  });
}

export function rangeOf({ line = 1, column = 1, length = 1 }: Problem): monaco.IRange {
  return { startLineNumber: line, startColumn: column, endLineNumber: line, endColumn: column + length };
}

/** Marks the lines of some keys, as `--set` names them. */
export function changedLines(
  model: monaco.editor.ITextModel,
  id: EditorId,
  keys: readonly string[],
): monaco.editor.IModelDeltaDecoration[] {
  const root = parseTree(model.getValue());
  return keys.flatMap((key) => {
    const node =
      root && findNodeAtLocation(root, id === 'overrides' ? [key.replace(OVERRIDE_PREFIX, '')] : [...pathOf(key)]);
    if (!node) return [];
    const range = monaco.Range.fromPositions(
      model.getPositionAt(node.offset),
      model.getPositionAt(node.offset + node.length),
    );
    return { range, options: { className: 'changed-value', linesDecorationsClassName: 'changed-line' } };
  });
}
