import { globSync } from 'node:fs';
import { basename } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

const threads = globSync('src/host/**/*.thread.ts').map((file) => [basename(file, '.ts'), file]);

/** The licences of the libraries that are bundled in. */
const license = { fileName: 'LICENSES.md' };

export default defineConfig({
  // Everything that runs on Node is one build in one flat folder, so the window, the command line and the library
  // share the same chunks, and `threadUrl` finds each thread beside its caller.
  main: {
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
          ...Object.fromEntries(threads),
        },
        // These load files of their own at run time. The last two are optional add-ons of `ws`.
        external: ['better-sqlite3', 'tinypool', 'cbor-extract', 'bufferutil', 'utf-8-validate'],
        preserveEntrySignatures: 'exports-only',
        output: { chunkFileNames: '[name]-[hash].js' },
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
