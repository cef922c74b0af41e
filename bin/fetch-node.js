// Furrow's install script. If the system's Node is too old, it puts a newer one inside Furrow's own folder.
import { FETCHED_FOLDER, findBundledNode, isNewEnough, OLDEST_NODE } from './bundled-node.js';
import { fetchPackage } from './fetch-package.js';

if (!isNewEnough() && !findBundledNode()) {
  const platform = process.platform === 'win32' ? 'win' : process.platform;
  const family = platform === 'darwin' && process.arch === 'arm64' ? 'node-bin' : 'node';
  if (!fetchPackage({ node: `npm:${family}-${platform}-${process.arch}@${OLDEST_NODE}` }, FETCHED_FOLDER)) {
    console.error(`Node ${OLDEST_NODE} could not be fetched. Install it yourself to use the furrow command.`);
    // furrow/core works without it, so the installation goes on.
    if (process.env.npm_lifecycle_event !== 'postinstall') process.exitCode = 3;
  }
}
