import { resolve } from 'node:path';
import { hasDisplay } from '../src/host/electron/system.ts';
import { resourcePath } from '../src/host/installation.ts';
import { bundle, main, succeeds } from './tools.ts';

const FIRST_EXAMPLE = resourcePath('examples', 'hitch.jsonc');

/** Paths are relative to where the user typed `npm start`. */
function furrow(...args: string[]): Promise<boolean> {
  return succeeds(['node', resolve('bin', 'furrow.js'), ...args], { cwd: process.env.INIT_CWD, shell: false });
}

await main(async () => {
  const args = process.argv.slice(2);
  await bundle();
  if (hasDisplay()) return (await furrow(...args)) ? 0 : 1;

  const ran = await furrow('run', ...(args.length > 0 ? args : [FIRST_EXAMPLE]));
  console.log(
    '\nThere is no display here, so the scenario ran without the window. To open the workbench, run `npm start`\n' +
      'in a desktop session or through `ssh -X`. `npx furrow --help` lists what works without one.',
  );
  return ran ? 0 : 1;
});
