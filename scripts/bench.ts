/** Runs each bench/NAME.bench.ts in a process of its own, or only those named. */
import { readdirSync } from 'node:fs';
import { SetupError } from '../src/host/electron/system.ts';
import { bundle, main, prepareWindows, succeeds } from './tools.ts';

const SUFFIX = '.bench.ts';

await main(async () => {
  const known = readdirSync('bench')
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => file.slice(0, -SUFFIX.length));
  const names = process.argv.length > 2 ? process.argv.slice(2) : known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new SetupError(`There is no benchmark "${unknown}". Choose from: ${known.join(', ')}.`);

  const onDisplay = prepareWindows();
  await bundle();
  const failed: string[] = [];
  for (const name of names) {
    console.log(`\n# ${name}`);
    if (!(await succeeds(onDisplay(['node', '--expose-gc', `bench/${name}${SUFFIX}`])))) failed.push(name);
  }
  if (failed.length > 0) throw new SetupError(`\nMissed a target, or failed: ${failed.join(', ')}`);
});
