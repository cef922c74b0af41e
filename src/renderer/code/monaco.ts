/** Monaco with its workers and the window's theme. It is large, so import this file only from a lazy panel. */
import * as monaco from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/register.all';
import JsonWorker from 'monaco-editor/languages/features/json/json.worker?worker';
import { currentTheme, onThemeChange, resolveColor } from '../theme/theme.ts';

export { getWorker as getJsonWorker, jsonDefaults } from 'monaco-editor/languages/features/json/register';
export { monaco };

self.MonacoEnvironment = { getWorker: (_id, label) => (label === 'json' ? new JsonWorker() : new EditorWorker()) };

/** What every editor in the window is created with. */
export const EDITOR_OPTIONS = {
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontFamily: "'JetBrains Mono Variable', monospace",
  fontSize: 11.5,
  lineHeight: 18,
  lineNumbersMinChars: 3,
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8, useShadows: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlightOnlyWhenFocus: true,
  padding: { top: 6, bottom: 6 },
  // A blinking caret would keep an idle window drawing.
  cursorBlinking: 'solid',
} as const satisfies monaco.editor.IEditorOptions;

function applyTheme(): void {
  // The bundler shortens #ffffff to #fff, which Monaco refuses.
  const color = (name: string): string => resolveColor(`var(--${name})`).replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3');
  monaco.editor.defineTheme('furrow', {
    base: currentTheme() === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: [
      { token: 'string.key.json', foreground: color('text') },
      { token: 'string.value.json', foreground: color('series-2') },
      { token: 'number', foreground: color('accent') },
      { token: 'keyword.json', foreground: color('series-3') },
      { token: 'keyword', foreground: color('series-3') },
      { token: 'string', foreground: color('series-2') },
      { token: 'comment', foreground: color('text-muted') },
      { token: 'delimiter', foreground: color('text-muted') },
    ],
    colors: {
      'editor.background': color('surface'),
      'editor.foreground': color('text'),
      'editor.lineHighlightBackground': color('surface-sunken'),
      'editorLineNumber.foreground': color('text-muted'),
      'editorLineNumber.activeForeground': color('text'),
      'editorWidget.background': color('surface-raised'),
      'editorWidget.border': color('border-strong'),
      ...Object.fromEntries(
        [1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, color('text-muted')]),
      ),
      'editorSuggestWidget.selectedBackground': color('border'),
      'editorSuggestWidget.selectedForeground': color('text'),
      'editorSuggestWidget.selectedIconForeground': color('text'),
      'editorSuggestWidget.focusHighlightForeground': color('accent'),
      'editor.snippetTabstopHighlightBackground': color('grid'),
      'editorIndentGuide.background1': color('grid'),
    },
  });
  monaco.editor.setTheme('furrow');
}

applyTheme();
onThemeChange(applyTheme);
// Monaco measures characters once, and may have done so before the font came.
void document.fonts.load(`12px ${EDITOR_OPTIONS.fontFamily}`).then(() => monaco.editor.remeasureFonts());
