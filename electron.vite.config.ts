import { globSync } from 'node:fs';
import { basename } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';

const threads = globSync('src/host/**/*.thread.ts').map((file) => [basename(file, '.ts'), file]);

/** The licences of the libraries that are bundled in. */
const license = { fileName: 'LICENSES.md' };

/**
 * Importing one of Node's own modules runs all its lazy getters, which load streams, ciphers and more that Furrow never
 * uses. Asking for the module directly does not, so the command line starts sooner.
 */
const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  renderChunk: (code) =>
    code.replace(
      /^import (\w+|\{.*\}) from ("node:(?:crypto|fs|process|util)");$/gm,
      (_line, names: string, module: string) =>
        `const ${names.replaceAll(' as ', ': ')} = globalThis.process.getBuiltinModule(${module});`,
    ),
};

export default defineConfig({
  // Everything that runs on Node is one build in one flat folder, so the window, the command line and the library
  // share the same chunks, and `threadUrl` finds each thread beside its caller.
  main: {
    plugins: [lazyBuiltins],
    build: {
      target: 'node20',
      license,
      // Bundled modules load several times faster than the hundreds of files they come from.
      externalizeDeps: false,
      rolldownOptions: {
        input: {
          index: 'src/main/index.ts',
          service: 'src/main/service-process.ts',
          cli: 'src/cli/main.ts',
          core: 'src/core/index.ts',
          'program-client': 'src/host/programs/program-client.ts',
          'program-hook': 'src/host/programs/program-hook.ts',
          ...Object.fromEntries(threads),
        },
        // These load files of their own at run time. The last two are optional add-ons of `ws`.
        external: ['better-sqlite3', 'tinypool', 'cbor-extract', 'bufferutil', 'utf-8-validate'],
        preserveEntrySignatures: 'exports-only',
        output: {
          chunkFileNames: '[name]-[hash].js',
          // Vite would turn each top-level const into a var, which V8 must then load and check at every use.
          topLevelVar: false,
          // Whatever simulates needs nearly all of the core, and one file loads faster than twenty.
          // The first group keeps out what the main process needs as well.
          codeSplitting: {
            groups: [
              { name: 'checks', test: /zod.v4.core|src.core.errors/ },
              { name: 'simulation', test: /src.core.(?!analysis|index)/ },
            ],
          },
        },
      },
    },
  },
  // A sandboxed preload must be a single CommonJS file.
  preload: { build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs' } } } },
  renderer: {
    plugins: [react()],
    worker: { format: 'es' },
    build: { minify: true, license, chunkSizeWarningLimit: 5000 },
  },
});
