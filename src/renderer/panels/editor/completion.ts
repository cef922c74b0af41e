/**
 * Completion from Monaco's JSON worker. It stands in for Monaco's own, which lets the worker say how much to overwrite.
 * That is too much after a quote with no partner, or when a busy worker answers about text that was typed later.
 */
import { getLocation } from 'jsonc-parser';
import type { JsonPath } from '../../../core/jsonc.ts';
import { schemaAt } from '../../../core/scenario/json-schema.ts';
import { PARAMETERS } from '../../../core/vehicle/parameters.ts';
import { getJsonWorker, jsonDefaults, monaco } from '../../code/monaco.ts';
import { workbench } from '../../hooks/workbench.ts';
import { formatValue } from '../../ui/index.ts';
import { completionEnd } from './completion-end.ts';
import { MODELS } from './models.ts';

/** These three follow the Language Server Protocol, which counts from 0. Monaco does not declare them. */
interface Place {
  readonly line: number;
  readonly character: number;
}

interface Item extends Pick<monaco.languages.CompletionItem, 'detail' | 'documentation' | 'filterText'> {
  readonly label: string;
  readonly kind: number;
  readonly textEdit: { readonly newText: string; readonly range: { readonly start: Place } };
  readonly command?: { readonly command: string; readonly title: string };
}

interface Completer {
  doComplete(uri: string, place: Place): Promise<{ readonly items: readonly Item[] } | null>;
}

const PROPERTY_KIND = 10;
const { CompletionItemKind, CompletionItemInsertTextRule } = monaco.languages;

async function complete(
  model: monaco.editor.ITextModel,
  caret: monaco.Position,
): Promise<monaco.languages.CompletionList> {
  const end = model.getPositionAt(completionEnd(model.getValue(), model.getOffsetAt(caret)));
  const worker = (await (await getJsonWorker())(model.uri)) as unknown as Completer;
  const list = await worker.doComplete(model.uri.toString(), {
    line: caret.lineNumber - 1,
    character: caret.column - 1,
  });
  const { path } = getLocation(model.getValue(), model.getOffsetAt(caret));
  const parent = model === MODELS.overrides ? ['vehicle', 'overrides'] : path.slice(0, -1);
  const suggestions = (list?.items ?? []).map(({ kind, textEdit: { newText, range }, command, ...described }) => ({
    ...described,
    label: { label: described.label, description: kind === PROPERTY_KIND ? noteOn(parent, described.label) : '' },
    kind: kind === PROPERTY_KIND ? CompletionItemKind.Property : CompletionItemKind.Value,
    insertText: newText,
    insertTextRules: CompletionItemInsertTextRule.InsertAsSnippet,
    range: new monaco.Range(range.start.line + 1, range.start.character + 1, end.lineNumber, end.column),
    command: command && { id: command.command, title: command.title },
  }));
  return { suggestions };
}

/** A key's base value and unit, which stand at the end of its row. */
function noteOn(parent: JsonPath, name: string): string {
  const isOverride = parent.join('.') === 'vehicle.overrides';
  const { default: standard, unit = '' } =
    (isOverride ? PARAMETERS.find(({ key }) => key === name) : schemaAt([...parent, name])) ?? {};
  const value = (isOverride ? workbench.draft.state.check?.parameters[name] : undefined) ?? standard;
  if (typeof value === 'number') return formatValue(value, unit, 6);
  return typeof value === 'string' || typeof value === 'boolean' ? String(value) : unit;
}

jsonDefaults.setModeConfiguration({ ...jsonDefaults.modeConfiguration, completionItems: false });
monaco.languages.registerCompletionItemProvider('json', {
  triggerCharacters: [' ', ':', '"'],
  provideCompletionItems: complete,
});
