/** Files that could be misread without a word. */
import { describe, expect, test } from 'vitest';
import { Flag, Message } from '../../core/link/message.ts';
import { saved } from '../files.fixture.ts';
import { column, every, readCommands } from './bags.fixture.ts';
import { inspectLog } from './inspect.ts';

const csv = (...lines: string[]): string => saved('log.csv', lines.join('\n'));
const said = ({ warnings }): string => warnings.map(({ message }) => message).join(' ');

describe('a clock that goes back', () => {
  const session = (fromMs: number): string[] => every(150, fromMs, 7500).map((ms) => `${ms},a`);

  test('is told of, with its line', async () => {
    const { warnings } = await inspectLog(csv('time_ms,topic', ...session(0), ...session(75)));
    expect(warnings).toMatchObject([{ line: 52, message: expect.stringMatching(/^Time goes back by 7.275 s/) }]);
  });

  test.each([
    ['for another stream', [...session(0), ...session(75).map((row) => `${row}b`)]],
    ['in every row', session(0).toReversed()],
    ['by a little', [...session(0), '7300,a']],
  ])('%s is not', async (_, rows) => expect((await inspectLog(csv('time_ms,topic', ...rows))).warnings).toEqual([]));
});

describe('times', () => {
  test('of day go by the date beside them', async () => {
    const log = await inspectLog(csv('Date,Time', '04.03.2026,10:00:00', ',10:00:00.5', '05.03.2026,10:00:01'));
    expect([log.durationS, log.table.columns.length]).toEqual([86_401, 2]);
  });

  test.each([
    ['3/4/2026', '3/5/2026'],
    ['26-03-14', '26-03-15'],
    ['2026-03-04', '2026-03-04'],
  ])('run on through midnight, from the date %s to %s', async (first, second) => {
    expect((await inspectLog(csv('date,time', `${first},23:59:59.98`, `${second},00:00:00.00`))).durationS).toBe(0.02);
  });

  test('beside a date that changes need that date, in a form that can be read', async () => {
    const sessions = (first: string, second: string) =>
      inspectLog(csv('date,time', `${first},10:00:00`, `${second},10:00:01`));
    expect((await sessions('20260304', '2026-03-06 00:00:00')).durationS).toBe(172_801);
    await expect(sessions('260304', '260305')).rejects.toThrow('line 3: The date changes here');
  });

  test("that a receiver packs as hhmmss are asked about, but a count of seconds' own outage is not", async () => {
    const path = csv('UTC time', '95959.96', '95959.98', '100000.00', '100000.02');
    await expect(inspectLog(path)).rejects.toMatchObject({ question: { choices: ['hhmmss', 's'] } });
    expect((await inspectLog(path, { timeUnit: 'hhmmss' })).durationS).toBe(0.06);
    await expect(inspectLog(csv('time', '3159.96', '3159.98', '3200', '3200.02'))).rejects.toThrow('hhmmss');
    await expect(inspectLog(csv('time', '101158', '101159', '101200'))).rejects.toThrow('hhmmss');
    expect((await inspectLog(csv('time', '59.96', '59.98', '100', '100.02'))).durationS).toBe(40.06);
  });

  test('in a column for each signal are asked about, unless they are the same', async () => {
    const headings = 'Time (s),a,Time2 (s),b';
    await expect(inspectLog(csv(headings, '0,1,0,1', '0.02,1,0.15,1'))).rejects.toThrow('--time-column');
    expect((await inspectLog(csv(headings, '0,1,0,1', '0.02,1,0.02,1'))).durationS).toBe(0.02);
  });

  test('of candump -ta are read, and the intervals of -td are not taken for times', async () => {
    const dump = (...times: string[]): string => csv(...times.map((time) => ` (${time})  can0  210   [2]  AA BB`));
    const { streams } = await inspectLog(dump('1790000000.000000', '1790000000.020000'));
    expect(streams).toMatchObject([{ name: '210', rateHz: 50 }]);
    await expect(inspectLog(dump('000.000000', '000.020000', '000.020000'))).rejects.toThrow();
  });
});

describe('files that were joined', () => {
  const joined = (first: string, second: string): string => csv(first, '0,2,30', '0.02,2,30', second, '0.04,2,30');

  test.each([
    ['time_s,speed_mps,steering_deg', 'time_s,steering_deg,speed_mps', /line 4: .*"steering_deg" stands under/],
    ['time_s,speed_mps,steering_deg', 'Time (s),Steering [°],v', /"Steering \[°\]" stands under/],
    ['time_s,speed (m/s),steering_deg', 'time_s,speed (km/h),steering_deg', /"speed \(km\/h\)" stands under/],
    ['time,speed,steering\ns,m/s,deg', 'time,speed,steering\ns,km/h,deg', /line 6: .*"km\/h" stands under/],
  ])('under %j and %j are refused', async (first, second, message) => {
    await expect(inspectLog(joined(first, second))).rejects.toThrow(message);
  });

  test('lose no row, and say so, when the second has a new column', async () => {
    const rows = (fromMs: number, more: string): string[] =>
      every(20, fromMs, fromMs + 400).map((ms) => `${ms},2${more}`);
    const log = await inspectLog(csv('time_ms,speed', ...rows(0, ''), 'time_ms,speed,gear', ...rows(400, ',L')));
    expect(log.streams).toMatchObject([{ count: 40 }]);
    expect(log.warnings).toMatchObject([{ line: 22, message: expect.stringContaining('gain "gear"') }]);
  });

  test.each(['time_s,speed_mps,steering_deg', 'time,speed,steering\ns,m/s,deg'])(
    'under %j twice are one',
    async (head) => {
      const { warnings, streams } = await inspectLog(joined(head, head.toUpperCase()));
      expect([warnings, streams[0].count]).toEqual([[], 3]);
    },
  );
});

test('a title that gives a time is not taken for the headings', async () => {
  const rows = every(20, 0, 400).map((ms) => `${ms / 1000},1`);
  expect((await inspectLog(csv('Time,10:00', 'time_s,h', ...rows))).table.columns[0].heading).toBe('time_s');
});

test('a reading that flickers, with its unit in the cell, is not taken for the names of streams', async () => {
  const rows = every(20, 0, 400).map((ms) => `${ms},12.${ms % 3} V`);
  expect((await inspectLog(csv('time_ms,battery', ...rows))).streams).toHaveLength(1);
});

test('a row with a time that begins with # is left out with a warning, and a plain comment without one', async () => {
  const { warnings } = await inspectLog(csv('note,time', ',0', '# lunch', '#3 row,0.02', ',0.04', ',0.06'));
  expect(warnings).toMatchObject([{ line: 4, message: expect.stringContaining('Left out: 1 row') }]);
});

test.each([
  [['30%', '0.3'], 1],
  [['30%', '0', '40'], 0],
  [['0.3', '30'], 0],
])('a column in percent with the cells %j has %i warnings', async (cells, count) => {
  const { warnings } = await inspectLog(csv('time,throttle_percent', ...cells.map((cell, i) => `${i / 50},${cell}`)));
  expect(warnings).toEqual(Array(count).fill(expect.objectContaining({ line: 3 })));
});

test('hhmmss is asked about when its minute changes within a gap, unless a time before could not be one', async () => {
  await expect(inspectLog(csv('time', '101158', '101158.02', '101158.04', '101201', '101201.02'))).rejects.toThrow(
    'hhmmss',
  );
  const seconds = every(5, 0, 70_000).map((ms) => String(101_100 + ms / 1000));
  expect((await inspectLog(csv('time', ...seconds, '101259.98', '101300'))).durationS).toBe(200);
});

test('two stray quotation marks do not swallow the rows between them, but a note may have two lines', async () => {
  const notes = (second: string): string => csv('time,v,note', '0,1,', '0.02,1,"stone', second, '0.06,1,');
  await expect(inspectLog(notes('0.04,1,rut 6"'))).rejects.toThrow('line 3: A quotation mark');
  expect((await inspectLog(notes('and then, a rut"'))).streams[0].count).toBe(3);
});

test.each(['system/report/state/value/x', 'ulc/report/header/stamp/sec/x', 'dbw_enabled/data/x'])(
  'a group of fields where %s has a number is no crash',
  async (path) => {
    const { streams } = await inspectLog(csv(`__time,/vehicle/${path}`, '0,1', '0.02,1'));
    expect(streams[0].count).toBe(2);
  },
);

describe('commands', () => {
  test.each([
    ['Speed (ft/s)', Message.ulcCmd, 3.048],
    ['speed_km_h', Message.ulcCmd, 2.7778],
    ['Brake (psi)', Message.brakeCmd, 0.6895],
  ])('under %s are converted', async (heading, at, value) => {
    expect((await readCommands(csv(`time,${heading}`, '0,10'), {})).messages[at]).toBeCloseTo(value, 3);
  });

  test('over a unit that is not known are not read as if they had none', async () => {
    const path = csv('time,speed,steering,gear,enable', 'hh:mm:ss,节,deg,PRND,on/off', '10:00:00,5,30,L,0');
    const { messages, warnings } = await readCommands(path, {});
    expect(warnings[0].message).toContain('"speed [节]" is not read as a command');
    expect([column(messages, Message.gear), messages[Message.steeringFlags] & Flag.enable]).toEqual([[0, 5], 0]);
  });

  test('have the units of a row that stands beside another, as in a TOA5 file', async () => {
    const path = csv(
      '"TOA5","Barn"',
      '"TIMESTAMP","RECORD","Speed"',
      '"TS","RN","km/h"',
      '"","","Smp"',
      '"2026-03-04 10:00:00",0,36',
    );
    expect((await readCommands(path, {})).messages[Message.ulcCmd]).toBe(10);
  });

  test('of a pedal that overshoots 1 are still asked about', async () => {
    await expect(readCommands(csv('time,throttle', '0,1.001'), {})).rejects.toThrow('pedalUnit');
  });

  test("of one pedal are not multiplied by the answer about the other's", async () => {
    const reading = readCommands(csv('time,throttle,brake', '0,30,1'), { pedalUnit: 'fraction' });
    await expect(reading).rejects.toThrow('"throttle" reaches 30, so it is no fraction');
  });

  test.each([
    ['throttle', '255', /reaches 255, and is read as percent/],
    ['gear', '-1', /no gear -1, so nothing shifts. ds_dbw counts 1 Park/],
    ['speed_ref', '3', /"speed_ref" is not read as a command.*speed_cmd_mps/],
    ['engaged', '0', /"engaged" is not read as a command. If it is one, name it enable/],
    ['gear', '7', /no gear 7/],
    ['road_wheel_steering_deg', '20', /not read as a command. If it is one, give the steering wheel's angle/],
  ])('under %s of %s are warned of', async (heading, cell, message) => {
    expect(said(await readCommands(csv(`time,speed,${heading}`, `0,2,${cell}`), {}))).toMatch(message);
  });

  test('keep the enable that was written last', async () => {
    const path = csv('time,speed,enable', '0,2,', '0.02,2,FALSE', '0.04,2,', '0.05,,1', '0.06,2,');
    const flags = column((await readCommands(path, {})).messages, Message.ulcFlags);
    expect(flags.map((each) => Boolean(each & Flag.enable))).toEqual([true, false, false, true]);
  });
});
