/** How the core schedules ROS 2 nodes. An object with one timer stands in for them. */
import { expect, it } from 'vitest';
import { parseScenario, setupOf, Simulation } from '../../index.ts';

const COMMAND = { topic: '/vehicle/ulc/cmd', msg: { cmd: 2, cmd_type: 1, enable: true } };

function run(periodS: number, { controller = {}, ...scenario }, { subscribe = [] as string[], napS = 0 } = {}) {
  const [heardS, sentS]: number[][] = [[], []];
  let dueS = periodS;
  const program = {
    start: () => ({ subscribe, wakeS: dueS, notes: ['Hello.'] }),
    cycle({ timeS, messages }) {
      if (messages.length > 0) heardS.push(timeS);
      if (timeS < dueS - 1e-9) return { wakeS: dueS };
      sentS.push(timeS);
      while (dueS < timeS + 1e-9 + (sentS.length === 10 ? napS : 0)) dueS += periodS;
      return { messages: [COMMAND], wakeS: dueS };
    },
  };
  const text = JSON.stringify({
    durationS: 1,
    ...scenario,
    controller: { kind: 'rclpy', command: ['a.py'], ...controller },
  });
  const simulation = new Simulation(setupOf(parseScenario(text)), { program });
  while (!simulation.ending) simulation.step();
  const timeouts = simulation.events.filter(({ kind }) => kind === 'timeout');
  return { heardS, sentS, summary: simulation.summary(), timeouts };
}

const inMs = (timesS: number[]): number[] => timesS.map((timeS) => Math.round(1000 * timeS));

it('wakes them as reports arrive, and counts as work only a cycle that sends', () => {
  const scenario = { link: { delayMs: 33 }, controller: { workMs: 30 } };
  const { heardS, sentS } = run(0.11, scenario, { subscribe: ['/vehicle/gear/report'] });
  // Reports leave every 100 ms. That of 133 ms waits for the work begun at 110, and that of 233 for the next.
  expect(inMs(heardS).slice(0, 5)).toEqual([33, 140, 250, 360, 433]);
  expect(inMs(sentS).slice(0, 4)).toEqual([110, 220, 330, 440]);
});

it("takes their period from their commands, and their notes for the run's", () => {
  const { summary } = run(0.05, {}, { subscribe: ['/furrow/odom'] });
  expect(summary.timing).toMatchObject({ timeouts: [], repeatedTicks: 0 });
  expect(summary.program!.notes).toEqual(['Hello.']);
});

const SLIGHT = { stalls: [{ atS: 0.25, ms: 5 }], workMs: 2 };

it.each([
  [0.02, { stalls: [{ atS: 0.4, ms: 200 }] }, 0, { 'controller.stalls': [] }],
  [0.02, { workMs: 150 }, 0, { 'controller.workMs': 0 }],
  [0.02, SLIGHT, 0.3, { 'polaris.dbw.command_timeout_s': 0.34 }],
  [0.2, SLIGHT, 0, {}],
])('cures a timeout at a period of %s s, with %j and a nap of %s s, by %j', (periodS, controller, napS, settings) => {
  const { timeouts } = run(periodS, { controller }, { subscribe: ['/furrow/odom'], napS });
  const { cause, cure } = timeouts[0].why;
  expect([cause, cure.settings]).toEqual(['controller', settings]);
});
