import { expect, test } from 'vitest';
import type { CommandKind, RosMessage } from '../../core/ros/commands.ts';
import { Monitor } from './monitor.ts';

/** Forty messages, with the run stepping all the while. */
function watch(
  kind: CommandKind,
  message: RosMessage,
  { rateHz = 50, writers = 1, enabled = true, strayM = 0 } = {},
): Monitor {
  const monitor = new Monitor(false, 0.1);
  for (let i = 0; i < 40; i++) {
    monitor.arrived(kind, { enable: true, ...message }, 1 + (i % writers), i / rateHz);
    monitor.stepped(enabled, (strayM * i) / 40);
  }
  return monitor;
}

const ANGLE = { cmd: 90, cmd_type: 2 };

test.each([
  ['steering', ANGLE, {}, []],
  ['throttle', { cmd: 0, cmd_type: 14 }, {}, []],
  ['steering', { ...ANGLE, cmd: 1.57 }, {}, ['radians:steering']],
  ['steering', { ...ANGLE, cmd: 2.2 }, { strayM: 0.2 }, []],
  ['steering', { ...ANGLE, cmd: 2.2 }, { strayM: 2 }, ['radians:steering']],
  ['ulc', { cmd: NaN, cmd_type: 0, enable: false }, {}, []],
  ['ulc', { cmd: 3, cmd_type: 1, enable: false }, { enabled: false }, ['never-enabled']],
  ['brake', { cmd: 0.4, cmd_type: 14 }, {}, ['fraction:brake']],
  ['steering', ANGLE, { rateHz: 10 }, ['slow:steering']],
  ['steering', ANGLE, { writers: 2 }, ['two-writers:steering']],
  ['steering', ANGLE, { enabled: false }, ['never-enabled']],
  ['steering', { ...ANGLE, enable: false }, {}, ['enable-field:steering']],
  ['ulc', { cmd: 3 }, {}, ['cmd-type:ulc']],
] as const)('%s %j sent with %j gives the hints %j', (kind, message, how, ids) => {
  expect(
    watch(kind, message, how)
      .hints(1)
      .map(({ id }) => id),
  ).toEqual(ids);
});

test('gives the rate and the worst gap, which a pause is no part of', () => {
  const monitor = watch('steering', ANGLE);
  expect(monitor.topics(0.8)).toEqual([
    {
      name: '/vehicle/steering/cmd',
      count: 40,
      rateHz: expect.closeTo(50),
      worstGapMs: expect.closeTo(20),
      latest: '90 deg',
    },
  ]);
  monitor.setPaused(true, 0.8);
  monitor.setPaused(false, 5);
  for (const stampS of [5.01, 5.08]) monitor.arrived('steering', ANGLE, 1, stampS);
  expect(monitor.topics(9)[0]).toMatchObject({ rateHz: 0, worstGapMs: expect.closeTo(70) });
});
