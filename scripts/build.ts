import { rmSync } from 'node:fs';
import { bundle, main, run } from './tools.ts';

await main(async () => {
  rmSync('out/types', { recursive: true, force: true });
  await Promise.all([bundle(), run(['tsc', '-p', 'tsconfig.library.json'])]);
});
