// Fetches Electron's npm package into the folder given. The first use of the window runs this.
import { createRequire } from 'node:module';
import { fetchPackage } from './fetch-package.js';

const { electron } = createRequire(import.meta.url)('../package.json').devDependencies;
if (!fetchPackage({ electron }, process.argv[2])) process.exitCode = 3;
