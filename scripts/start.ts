import { pathToFileURL } from 'node:url';
import { hasDisplay } from '../src/host/electron/system.ts';
import { PACKAGE_ROOT, resourcePath } from '../src/host/installation.ts';
import { bundle, main, run } from './tools.ts';

const FURROW = `${PACKAGE_ROOT}/bin/furrow.js`;
const FIRST_EXAMPLE = resourcePath('examples', 'hitch.jsonc');

await main(async () => {
  await bundle();
  // Paths are relative to where the user typed `npm start`.
  process.chdir(process.env.INIT_CWD ?? '.');
  if (hasDisplay()) {
    // The command line takes over this process, with its arguments and its signals.
    await import(pathToFileURL(FURROW).href);
    return;
  }

  const args = process.argv.length > 2 ? process.argv.slice(2) : [FIRST_EXAMPLE];
  await run(['node', FURROW, 'run', ...args], { cwd: process.cwd() });
  console.log(
    '\nThere is no display here, so the scenario ran without the window. To open the workbench, run `npm start`\n' +
      'in a desktop session or through `ssh -X`. `npx furrow --help` lists what works without one.',
  );
});
