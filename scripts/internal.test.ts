/** What the core marks `@internal` may change at any time, so nothing that runs on Node beside it may use that. */
import { globSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const PROBE = resolve('src/host/probe.ts');
const PROBE_TEXT = `
  class Part {
    /** @internal */
    hidden = 0;
    shown = 0;
  }
  const part: Readonly<Part> = new Part();
  const { hidden, shown } = part;
  export default [part.hidden, part['hidden'], part.shown, { hidden: 1 }.hidden];`;

const files = globSync('src/{host,cli,main}/**/*.ts').filter((file) => !/\.(test|fixture)\.ts$/.test(file));
const options = { module: ts.ModuleKind.NodeNext, lib: ['lib.es2024.d.ts'], types: [] };
const host = ts.createCompilerHost(options, true);
const { readFile } = host;
host.readFile = (file) => (resolve(file) === PROBE ? PROBE_TEXT : readFile(file));
const program = ts.createProgram([...files, PROBE], options, host);
const checker = program.getTypeChecker();

/** What a node reads from an object or imports, if anything. */
function symbolUsedBy(node: ts.Node): ts.Symbol | undefined {
  if (ts.isPropertyAccessExpression(node)) return checker.getSymbolAtLocation(node.name);
  if (ts.isElementAccessExpression(node)) return checker.getSymbolAtLocation(node.argumentExpression);
  if (ts.isImportSpecifier(node)) return checker.getAliasedSymbol(checker.getSymbolAtLocation(node.name)!);
  if (!ts.isBindingElement(node)) return undefined;
  return checker.getTypeAtLocation(node.parent).getProperty((node.propertyName ?? node.name).getText());
}

function internalUses(file: string): string[] {
  const uses: string[] = [];
  const visit = (node: ts.Node): void => {
    const tags = symbolUsedBy(node)?.declarations?.flatMap((each) => ts.getJSDocTags(each)) ?? [];
    if (tags.some(({ tagName }) => tagName.text === 'internal')) uses.push(node.getText());
    node.forEachChild(visit);
  };
  visit(program.getSourceFile(file)!);
  return uses;
}

test('an internal member is found however it is reached, and its namesakes are not', () => {
  expect(internalUses(PROBE)).toEqual(['hidden', 'part.hidden', "part['hidden']"]);
});

test('the host, the command line and the main process use nothing internal to the core', () => {
  const uses = files.flatMap((file) => internalUses(file).map((use) => `${basename(file)}: ${use}`));
  expect(uses).toEqual([]);
});
