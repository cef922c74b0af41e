import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/*.fixture.ts'];

// ECMAScript leaves the last bits of these to the engine, and they do differ between versions of V8.
const APPROXIMATED =
  'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 log1p log2 pow sin sinh tan tanh';
const CLOCKS_AND_HOSTS =
  'Date performance setTimeout setInterval setImmediate crypto process Buffer window document navigator fetch';

/** A run must give the same bits on every machine, at any time. */
const deterministic = {
  'no-restricted-properties': [
    'error',
    ...APPROXIMATED.split(' ').map((property) => ({ object: 'Math', property, message: 'Use core/math.' })),
    { object: 'Math', property: 'random', message: 'Use a seeded stream from core/math/random.ts.' },
    { property: 'localeCompare', message: 'Its order depends on the locale.' },
  ],
  'no-restricted-globals': [
    'error',
    ...CLOCKS_AND_HOSTS.split(' ').map((name) => ({ name, message: 'The core has no clock and no host.' })),
  ],
  'no-restricted-syntax': [
    'error',
    { selector: '[operator="**"], [operator="**="]', message: 'Multiply, or use pow from core/math.' },
  ],
};

export default defineConfig(
  globalIgnores(['out', 'dist', 'test-results']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['{src,scripts,bench}/**/*.{ts,tsx}'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['src/renderer/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  { files: ['src/core/**/*.ts'], ignores: TESTS, rules: deterministic },
);
