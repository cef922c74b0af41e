import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { setupOf, parseScenario, Simulation, type Program, type ProgramCycle } from '../../index.ts';
import { DELIVERIES } from '../../scenario/schema.ts';
import { NOT_YET } from './protocol.ts';

const steer = (cmd, type = 2) => ({ topic: '/vehicle/steering/cmd', msg: { cmd, cmd_type: type, enable: true } });
const drive = (cmd) => ({ topic: '/vehicle/ulc/cmd', msg: { cmd, cmd_type: 1, enable: true } });

function simulation(scenario, program?: Program): Simulation {
  const controller = program ? { kind: 'program', command: ['mine'], ...scenario.controller } : scenario.controller;
  return new Simulation(setupOf(parseScenario(JSON.stringify({ durationS: 1, ...scenario, controller }))), { program });
}

function run(scenario, program?: Program): Simulation {
  const sim = simulation(scenario, program);
  while (!sim.ending) sim.step();
  return sim;
}

/** Keeps all that it is told. */
function listener(answer: (cycle: ProgramCycle) => object = () => ({}), subscribe = ['/furrow/odom']) {
  const told: ProgramCycle[] = [];
  return { told, start: () => ({ subscribe }), cycle: (cycle) => (told.push(cycle), answer(cycle)) };
}

const stampS = ({ msg }): number => msg.header.stamp.sec + msg.header.stamp.nanosec / 1e9;

const faults = fc.record({
  seed: fc.nat(1000),
  delivery: fc.constantFrom(...DELIVERIES),
  link: fc.record({ delayMs: fc.nat(120), jitterMs: fc.nat(60), loss: fc.constantFrom(0, 0.2) }),
  controller: fc.record({ workMs: fc.nat(30), wakeJitterMs: fc.nat(10), stalls: fc.constant([{ atS: 0.4, ms: 150 }]) }),
});

describe('a program', () => {
  it('sits exactly where a built-in controller does, under any fault and policy', () => {
    const sameAsCruise = (scenario): void => {
      const cruise = run({ ...scenario, controller: { ...scenario.controller, speedMps: 2, steeringDeg: 45 } });
      const mine = run(
        scenario,
        listener(() => ({ messages: [steer(45), drive(2)] })),
      );
      expect(mine.summary().timing).toEqual(cruise.summary().timing);
      expect(mine.summary().vehicle).toEqual(cruise.summary().vehicle);
    };
    fc.assert(fc.property(faults, sameAsCruise), { seed: 13, numRuns: 16 });
  });

  it('gives the same run however often it has no answer yet', () => {
    const isUnchanged = (scenario, slow: boolean[]): void => {
      const answer = ({ messages }) => ({ messages: [steer(messages.length), drive(2)] });
      let asked = 0;
      const hesitant = (reply) => (told) => (slow[asked++ % slow.length] ? NOT_YET : reply(told));
      const program = { start: hesitant(() => ({ subscribe: ['/furrow/odom'] })), cycle: hesitant(answer) };
      expect(run(scenario, program).summary()).toEqual(run(scenario, listener(answer)).summary());
    };
    const pattern = fc.array(fc.boolean(), { maxLength: 6 }).map((slow) => [true, ...slow, false]);
    fc.assert(fc.property(faults, pattern, isUnchanged), { seed: 13, numRuns: 12 });
  });

  it('is told the reports that have crossed the link back, oldest first and once each', () => {
    const program = listener();
    run({ link: { delayMs: 100 } }, program);
    expect(program.told.map(({ timeS }) => timeS).slice(0, 3)).toEqual([0.02, 0.04, 0.06]);
    expect(program.told.find(({ messages }) => messages.length > 0)!.timeS).toBe(0.1);
    const steps = program.told.flatMap(({ messages }) => messages.map((message) => Math.round(120 * stampS(message))));
    expect(steps).toEqual(Array.from({ length: 109 }, (_, step) => step));

    const shuffled = listener();
    run({ link: { delayMs: 50, jitterMs: 50, reorder: 0.3, duplicate: 0.3 } }, shuffled);
    const stamps = shuffled.told.flatMap(({ messages }) => messages.map(stampS));
    expect(stamps.length).toBeGreaterThan(30);
    expect(stamps).toEqual([...new Set(stamps)].sort((a, b) => a - b));
  });

  it('is told the deadlines that a stall made it miss, and is stopped by strict mode', () => {
    const program = listener(() => ({ messages: [drive(3)] }));
    const sim = run({ controller: { stalls: [{ atS: 0.11, ms: 100 }], maxSkippedCycles: 2 } }, program);
    // The cycle of 0.12 s wakes at 0.21 s, when those of 0.14 to 0.20 s have passed.
    expect(program.told.slice(5, 7).map(({ timeS, skipped }) => [timeS, skipped])).toEqual([
      [0.21, 0],
      [0.22, 4],
    ]);
    expect(sim.read('state.command.ulc.cmd')).toBe(0);
  });

  it('may name its own times to wake', () => {
    const program = listener(({ timeS }) => (timeS < 0.3 ? { wakeS: timeS + 0.125 } : {}));
    run({ durationS: 0.4 }, { ...program, start: () => ({ wakeS: 0.1 }) });
    expect(program.told.map(({ timeS }) => timeS)).toEqual([0.1, 0.225, 0.35, 0.37, 0.39]);
  });

  it('has signals and drawings that hold, and that a snapshot keeps', () => {
    const answers = {
      0.1: { signals: { cross_track_m: 0.5, locked: true }, draw: { aim: [1, 2] } },
      0.2: {
        messages: [{ topic: '/debug/cte', msg: { data: 7 } }],
        draw: {
          aim: null,
          plan: [
            [0, 0],
            [1, 1],
          ],
        },
      },
    };
    const sim = simulation(
      { link: { delayMs: 50 } },
      listener(({ timeS }) => answers[timeS] ?? {}),
    );
    while (sim.steps < 20) sim.step();
    const [snapshot, before] = [sim.snapshot(), sim.inspect()];
    while (!sim.ending) sim.step();
    const own = () => sim.inspect().filter(({ key }) => key.startsWith('user.'));
    expect(own()).toEqual([
      { key: 'user.cross_track_m', unit: 'm', value: 0.5 },
      { key: 'user.locked', unit: '', value: 1 },
      { key: 'user.debug.cte', unit: '', value: 7 },
    ]);
    expect(sim.program!.drawings).toEqual([
      [
        'plan',
        [
          [0, 0],
          [1, 1],
        ],
      ],
    ]);

    sim.restore(snapshot);
    expect(JSON.stringify(sim.inspect())).toBe(JSON.stringify(before));
    expect(sim.read('state.controller.told.timeS')).toBe(0.16);
    expect(sim.program!.drawings).toEqual([['aim', [1, 2]]]);
  });

  it.each([
    [undefined, 'An answer must be an object'],
    [{ level: 'info' }, 'An answer has no key "level"'],
    [{ messages: [steer(NaN)] }, '/vehicle/steering/cmd: cmd is NaN'],
    [{ messages: [steer('left')] }, 'cmd must be a number'],
    [{ messages: [{ topic: '/vehicle/steer/cmd', msg: {} }] }, 'Did you mean "/vehicle/steering/cmd"?'],
    [{ subscribe: ['/odom'] }, 'Did you mean "/furrow/odom"?'],
    [{ signals: { mode: 'turn' } }, 'The signal mode must be a number'],
    [{ signals: { 'a b': 1 } }, '"a b" cannot be a name'],
    [{ signals: Object.fromEntries(Array.from({ length: 257 }, (_, i) => [`s${i}`, i])) }, 'at most 256 signals'],
    [{ draw: { aim: [1] } }, 'The drawing aim must be a point'],
    [{ wakeS: 0.05 }, 'wakeS must be a time after 0.06'],
  ])('fails the run at its cycle with a malformed answer: %#', (answer, cause) => {
    const summary = run(
      {},
      listener(({ timeS }) => (timeS < 0.05 ? {} : answer)),
    ).summary();
    // The cycle of 0.06 s is read by the fourth frame, which pays for steps 7 and 8.
    expect(summary).toMatchObject({ status: 'faulted', steps: 7 });
    expect(summary.error).toContain('at cycle 3 (0.060 s). Its answer is malformed.');
    expect(summary.error).toContain(cause);
  });
});

it('drives the path of the built-in pure pursuit, to a millimetre, over 100 ms of delay', () => {
  const waypoints = [
    [0, 0],
    [20, 0],
    [32, 8],
    [34, 30],
  ].map(([xM, yM]) => ({ xM, yM }));
  const scenario = { durationS: 25, link: { delayMs: 100 }, route: { waypoints } };
  const [builtIn, mine] = [
    simulation({ ...scenario, controller: { kind: 'path' } }),
    simulation(scenario, purePursuit()),
  ];
  let apartM = 0;
  while (!builtIn.ending) {
    for (const sim of [builtIn, mine]) sim.step();
    const [dx, dy] = ['vehicle.xM', 'vehicle.yM'].map((key) => builtIn.read(key) - mine.read(key));
    apartM = Math.max(apartM, Math.hypot(dx, dy));
  }
  expect(mine.read('vehicle.yM')).toBeGreaterThan(29);
  expect(apartM).toBeLessThan(0.001);
});

/** As docs/scenarios.md describes `path`, with its defaults: 3 m/s, and a lookahead of 4 m. */
function purePursuit(): Program {
  let [legs, leg, x, y, yaw] = [[], 0, 0, 0, 0];
  const clamp = (value, low, high): number => Math.min(Math.max(value, low), high);
  const along = (on): number => clamp((x - on.xM) * on.dx + (y - on.yM) * on.dy, 0, on.length);
  const off = (on): number => Math.hypot(on.xM + on.dx * along(on) - x, on.yM + on.dy * along(on) - y);
  return {
    start({ route }) {
      legs = route.slice(1).map((to, i) => {
        const [dx, dy] = [to.xM - route[i].xM, to.yM - route[i].yM];
        const length = Math.hypot(dx, dy);
        return { ...route[i], length, dx: dx / length, dy: dy / length };
      });
      return { subscribe: ['/furrow/odom'] };
    },
    cycle({ messages }) {
      for (const { position, orientation: q } of messages.map(({ msg }) => msg.pose.pose)) {
        [x, y] = [position.x, position.y];
        yaw = Math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z));
      }
      if (legs[leg + 1] && legs[leg].length - along(legs[leg]) <= 4 && off(legs[leg + 1]) <= off(legs[leg])) leg++;
      const toGo = legs.slice(leg).reduce((sum, { length }) => sum + length, -along(legs[leg]));
      let [aim, ahead] = [leg, along(legs[leg]) + 4];
      while (ahead > legs[aim].length && legs[aim + 1]) ahead -= legs[aim++].length;
      const [east, north] = [legs[aim].xM + legs[aim].dx * ahead - x, legs[aim].yM + legs[aim].dy * ahead - y];
      const arc = (2 * (north * Math.cos(yaw) - east * Math.sin(yaw))) / (east * east + north * north);
      return {
        messages: [steer(clamp(arc, -0.2, 0.2), 3), drive(Math.min(3, Math.sqrt(1.4 * Math.max(0, toGo - 0.3))))],
      };
    },
  };
}
