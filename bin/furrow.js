#!/usr/bin/env node
// Starts the built command line on a Node that can run it. This file itself must run on Node 20.
import module from 'node:module';

// Node 20 lacks some modules that Furrow uses, and the SQLite driver crashes it.
const OLDEST_NODE = 24;

if (parseInt(process.versions.node) >= OLDEST_NODE) {
  module.enableCompileCache?.();
  await import('../out/main/cli.js');
} else {
  const { bundledNode, handOver } = await import('./bundled-node.js');
  handOver(bundledNode(), process.argv.slice(1));
}
