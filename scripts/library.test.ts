/** A program that uses `furrow/core` must be able to name whatever it passes in or gets back. */
import { spawnSync } from 'node:child_process';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { tsc } from './tools.ts';

const ENTRY = 'src/core/index.ts';
const program = ts.createProgram([ENTRY], { module: ts.ModuleKind.NodeNext, lib: ['lib.es2024.d.ts'], types: [] });
const checker = program.getTypeChecker();
const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY))).map(resolved);

function isHidden(node) {
  if (ts.isBlock(node) || (node.name && ts.isPrivateIdentifier(node.name))) return true;
  const isPrivate = ts.canHaveModifiers(node) && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private;
  return isPrivate || ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'internal');
}

/** The project's own types and classes that a declaration names outside its bodies and private members. */
function typesNamedBy(node) {
  if (isHidden(node)) return [];
  if (ts.isVariableDeclaration(node) && node.type) return typesNamedBy(node.type);
  const name = ts.isTypeReferenceNode(node) ? node.typeName : ts.isNewExpression(node) ? node.expression : null;
  const found = name ? [resolved(checker.getSymbolAtLocation(name))] : [];
  node.forEachChild((child) => void found.push(...typesNamedBy(child)));
  return found.filter(
    ({ flags, declarations }) =>
      !(flags & ts.SymbolFlags.TypeParameter) && declarations?.[0].getSourceFile().fileName.includes('src/core/'),
  );
}

test('furrow/core exports every type that its exports take or give', () => {
  const named = exported.flatMap((symbol) => symbol.declarations.flatMap(typesNamedBy));
  expect(named.map(({ name }) => name)).toContain('Snapshot');
  expect([...new Set(named.filter((symbol) => !exported.includes(symbol)).map(({ name }) => name))]).toEqual([]);
});

test('the types that are published stand by themselves', () => {
  const folder = 'test-results/types';
  const compile = (...args) => {
    const [program, ...rest] = tsc('typescript-native', ...args);
    return spawnSync(program, rest, { encoding: 'utf8' });
  };
  expect(compile('-p', 'tsconfig.library.json', '--outDir', folder)).toMatchObject({ status: 0 });
  const entries = ['core/index', 'host/programs/program-client'].map((name) => `${folder}/src/${name}.d.ts`);
  const options = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
  expect(compile(...options, ...entries)).toMatchObject({ stdout: '', status: 0 });
});
