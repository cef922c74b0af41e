import { rmSync } from 'node:fs';
import { bundle, main, run, tsc } from './tools.ts';

await main(async () => {
  rmSync('out/types', { recursive: true, force: true });
  await Promise.all([bundle(), run(tsc('typescript', '-p', 'tsconfig.library.json'))]);
});
