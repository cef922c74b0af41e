#!/usr/bin/env node
// Starts the built command line on a Node that can run it. This file itself must run on Node 20.
import module from 'node:module';

// Node 20 lacks some modules that Furrow uses, and the SQLite driver crashes it.
const OLDEST_NODE = 24;
const BUILT = new URL('../out/main/cli.js', import.meta.url).href;

if (parseInt(process.versions.node) >= OLDEST_NODE) {
  module.enableCompileCache?.();
  await import(BUILT).catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND' || error.url !== BUILT) throw error;
    console.error(
      'Furrow has not been built. In a checkout, run "npm run build". An install from git under --ignore-scripts ' +
        'cannot build it: run "npm pack" in a checkout, and install that tarball.',
    );
    process.exitCode = 3;
  });
} else {
  const { bundledNode, handOver } = await import('./bundled-node.js');
  handOver(bundledNode(), process.argv.slice(1));
}
