/** What can be known of ROS 2 nodes without ROS 2. `rclpy.ros.test.ts` has the rest. */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { invocationOf } from './environment.ts';
import { shownCommand } from './launch.ts';
import { NodeProject } from './rclpy.fixture.ts';

function python(code: string, more = {}): string[] {
  const { file, args, env } = invocationOf(['python3', '-c', code]);
  return execFileSync(file, args, { env: { ...env, ...more }, encoding: 'utf8' })
    .trim()
    .split(/\r?\n/);
}

describe('Python in simulated time', () => {
  const simulated = (code: string): string[] =>
    python(`from furrow._nodes import stdlib\nstdlib.install()\nimport queue, threading, time\n${code}`);

  it('has clocks that move only in sleeps', () => {
    const code = `
from datetime import datetime, timezone
sum(range(10**6))
time.sleep(3600.5)
print(time.time(), time.monotonic(), time.perf_counter_ns(), datetime.now(timezone.utc).time())`;
    expect(simulated(code)).toEqual(['3600.5 3600.5 3600500000000 01:00:00.500000']);
  });

  it('runs one thread at a time, through locks, queues, timers and pools', () => {
    const code = `
from concurrent.futures import ThreadPoolExecutor
lock, jobs = threading.RLock(), queue.Queue()
def work(name):
    with lock:
        time.sleep(2)
        jobs.put(name)
pool = ThreadPoolExecutor(3)
for name in "abc": pool.submit(work, name)
threading.Timer(3, jobs.put, ["timer"]).start()
for _ in range(4): print(jobs.get(), time.time())
print(threading.Event().wait(1), time.time())`;
    expect(simulated(code)).toEqual(['a 2.0', 'timer 3.0', 'b 4.0', 'c 6.0', 'False 7.0']);
  });

  it('joins a thread, or gives up in time', () => {
    const code = `
thread = threading.Thread(target=time.sleep, args=(5,))
thread.start()
for limit in (2, None):
    thread.join(limit)
    print(thread.is_alive(), time.time())`;
    expect(simulated(code)).toEqual(['True 2.0', 'False 5.0']);
  });
});

it.each(['Humble', 'Jazzy'])('keeps %s on localhost, in a domain that is not the one in use', (release) => {
  const code = `
import os
from furrow._nodes.release import confine
confine("${release}")
for name in "ROS_DOMAIN_ID ROS_AUTOMATIC_DISCOVERY_RANGE ROS_LOCALHOST_ONLY ROS_STATIC_PEERS RMW_IMPLEMENTATION".split():
    print(os.environ.get(name))`;
  const open = { ROS_DOMAIN_ID: '219', ROS_LOCALHOST_ONLY: '0', ROS_STATIC_PEERS: 'a', RMW_IMPLEMENTATION: 'b' };
  expect(python(code, open)).toEqual(['218', 'LOCALHOST', release === 'Humble' ? '1' : 'None', 'None', 'None']);
});

describe('a run is refused', () => {
  it('on a release of ROS 2 that is not supported, by its name', async () => {
    const project = new NodeProject('');
    for (const folder of ['rclpy', 'rclpy-4.1.6.dist-info']) mkdirSync(join(project.folder, folder));
    project.write('rclpy/__init__.py', '');
    project.write('rclpy-4.1.6.dist-info/METADATA', 'Name: rclpy\nVersion: 4.1.6\n');
    expect((await project.run()).error).toMatch(/This is ROS 2 Iron, with rclpy 4\.1\.6.*Humble and Jazzy/);
  });

  it('without rclpy, or without its setup file', async () => {
    const project = new NodeProject('', { setup: 'setup.bash' });
    expect((await project.run()).error).toMatch(/There is no file .*setup\.bash\. Mend controller\.setup/);
    project.write('setup.bash', 'echo "{}"; export PYTHONPATH="${PYTHONPATH%%:*}"');
    expect((await project.run()).error).toMatch(/has no rclpy\. Source ROS 2/);
  });
});

it('shows all that would run, when it asks for trust', () => {
  const nodes = { others: [['b.py']], remap: {}, setup: 'setup.bash' };
  const launch = { command: ['python3', 'a.py'], folder: '/x', cwd: '/y', limitS: 1, nodes };
  expect(shownCommand(launch).join(' ')).toBe('cd /y && source setup.bash && python3 a.py & b.py');
});
