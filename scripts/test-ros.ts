/** Runs the tests that need a real ROS 2, in a network namespace that has only loopback. Arguments go to Vitest. */
import { outputOf, requireSystemPackages, SetupError } from '../src/host/electron/system.ts';
import { main, succeeds } from './tools.ts';

const ON_LOOPBACK = 'ip link set lo up multicast on && exec "$@"';

await main(async () => {
  if (outputOf('python3', ['-c', 'import rclpy, ds_dbw_msgs.msg, nav_msgs.msg, std_srvs.srv']) === undefined) {
    throw new SetupError('Source ROS 2 Humble or Jazzy first, with ds_dbw_msgs. Its Python must be the python3 here.');
  }
  requireSystemPackages({ unshare: 'util-linux', ip: 'iproute2' });
  const alone = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  if (outputOf('unshare', [...alone, 'true']) === undefined) {
    throw new SetupError('These tests run only in a network namespace of their own, which this user may not make.');
  }
  const tests = ['vitest', 'run', '--mode', 'ros', ...process.argv.slice(2)];
  return (await succeeds(['unshare', ...alone, 'sh', '-c', ON_LOOPBACK, 'sh', ...tests])) ? 0 : 1;
});
