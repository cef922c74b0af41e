/** Files in the layouts of the programs that write them. */
import { describe, expect, test } from 'vitest';
import { Edge, Flag, Message } from '../../core/link/message.ts';
import { saved } from '../files.fixture.ts';
import { column, every, readCommands } from './bags.fixture.ts';
import { inspectLog } from './inspect.ts';

/** 50 Hz for 1.98 s, with a gap of 260 ms at 1 s. */
const TIMES_MS = [...every(20, 0, 1020), ...every(20, 1260, 2000)];
const TIMING = { count: 88, timeouts: [{ atS: 1, gapMs: 260 }], timeoutCount: 1 };

const epoch = (ms: number, digits = 6): string =>
  `${1_790_000_000 + Math.floor(ms / 1000)}.${String(ms % 1000)
    .padStart(3, '0')
    .padEnd(digits, '0')}`;
const stamp = (ms: number): string => `${1_790_000_000 + Math.floor(ms / 1000)},${(ms % 1000) * 1e6}`;
const file = (name: string, ...lines: (string | string[])[]): string => saved(name, lines.flat().join('\n'));
const rows = (row: (ms: number) => string): string[] => TIMES_MS.map(row);
const series = (label: string, value: string): string[] =>
  rows((ms) => `${ms / 1000},${epoch(ms, 9)},,${label},${value}`);

const COMMANDS: Record<string, () => string> = {
  PlotJuggler: () =>
    file(
      'a.csv',
      '__time,/odom/twist/covariance[4,4],/ranger/ulc/cmd/cmd,/ranger/ulc/cmd/cmd_type,/ranger/ulc/cmd/enable,/ranger/ulc/report/vel_meas',
      rows((ms) => `${epoch(ms)},,2.500000000,1.000000000,1.000000000,\n${epoch(ms + 1)},0.1,,,,7`),
    ),
  "Foxglove's plot": () =>
    file(
      'plot_data.csv',
      'elapsed time,receive time,header.stamp,topic,value',
      series('/ranger/ulc/cmd.cmd', '2.5'),
      series('/ranger/ulc/report.vel_meas', '7'),
      series('/ranger/ulc/cmd.cmd_type', '1'),
      series('/ranger/ulc/cmd.enable', 'true'),
    ),
  'ros2 topic echo --csv': () =>
    file(
      'a.csv',
      'WARNING: topic [/vehicle/ulc/cmd] does not appear to be published yet',
      rows((ms) => `${stamp(ms)},,2.5,0.0,0.0,0.0,0.0,1,True,False,False,False,False`),
    ),
  'rostopic echo -p': () =>
    file(
      'a.csv',
      '%time,field.header.seq,field.header.stamp,field.header.frame_id,field.cmd,field.limit_accel,field.cmd_type,field.enable',
      rows((ms) => `${(5000 + ms) * 1e6},${ms / 20},0,,2.5,0.0,1,1`),
    ),
  bagpy: () =>
    file(
      'ranger-ulc-cmd.csv',
      'Time,header.seq,header.stamp.secs,header.stamp.nsecs,header.frame_id,cmd,cmd_type,enable',
      rows((ms) => `${epoch(ms)},${ms / 20},0,0,,2.5,1,True`),
    ),
};

test.each(Object.entries(COMMANDS))('%s gives its commands and their timing', async (tool, make) => {
  const { streams, table, warnings } = await inspectLog(make());
  expect([table?.tool, warnings]).toEqual([tool, []]);
  expect(streams[0]).toMatchObject({ name: expect.stringMatching(/^\/\w+\/ulc\/cmd$/), role: 'command', ...TIMING });
  const { messages } = await readCommands(make(), {});
  expect(column(messages, Message.madeS)).toEqual(TIMES_MS.map((ms) => ms / 1000));
  expect(column(messages, Message.ulcCmd)).toEqual(TIMES_MS.map(() => 2.5));
  expect([messages[Message.ulcType], messages[Message.ulcFlags] & Flag.enable]).toEqual([1, Flag.enable]);
});

/** The id 210 has the gap, and 100 goes on through it. */
const frames = (row: (ms: number, id: string) => string): string[] =>
  every(10, 0, 2000).flatMap((ms) => [...(TIMES_MS.includes(ms) ? [row(ms, '210')] : []), row(ms, '100')]);

test.each([
  [
    'python-can',
    '0x210',
    [
      'timestamp,arbitration_id,extended,remote,error,dlc,data',
      frames((ms, id) => `${epoch(ms)},0x${id},0,0,0,1,AA==`),
    ],
  ],
  [
    'SavvyCAN',
    '00000210',
    [
      'Time Stamp,ID,Extended,Dir,Bus,LEN,D1,D2,D3,D4,D5,D6,D7,D8',
      frames((ms, id) => `${1.5e9 + ms * 1000},00000${id},false,Rx,0,8,00,04,00,00,00,00,00,10,`),
    ],
  ],
  [
    'candump -L',
    '210',
    [frames((ms, id) => `(${epoch(ms)}) can0 ${id}#${['DEADBEEF', '', 'R', '#1AA R'][(ms / 10) % 4]}`)],
  ],
])('%s gives a stream for each id', async (tool, name, lines) => {
  const { streams, table } = await inspectLog(file('can.log', ...lines));
  expect(table?.tool).toBe(tool);
  expect(streams).toMatchObject([
    { count: 200, timeoutCount: 0 },
    { name, ...TIMING },
  ]);
});

test('one id on two buses is two streams', async () => {
  const { streams } = await inspectLog(
    file(
      'a.log',
      frames((ms, id) => `(${epoch(ms)}) ${id === '210' ? 'can0' : ' can1'} 210#00`),
    ),
  );
  expect(streams).toMatchObject([
    { name: '210', ...TIMING },
    { name: 'can1:210', count: 200 },
  ]);
});

test("a spreadsheet's day numbers are days, and the report says what each column was taken for", async () => {
  const path = file(
    'a.csv',
    'Time,speed_kph,note',
    rows((ms) => `${(46_286.5 + ms / 86_400_000).toFixed(10)},2,a`),
  );
  const { durationS, streams, table } = await inspectLog(path);
  expect([durationS, streams[0]]).toMatchObject([1.98, TIMING]);
  expect(table?.columns).toEqual([
    { heading: 'Time', use: 'time, in days' },
    { heading: 'speed_kph', use: 'speed command, in kph' },
  ]);
});

test("PlotJuggler's columns give the idle commands, dbw_enabled and the takeover", async () => {
  const path = file(
    'a.csv',
    '__time,/a/b/dbw_enabled/data,/a/b/steering/cmd/cmd,/a/b/steering/cmd/cmd_type,/a/b/steering/report/cmd,/a/b/steering/report/override_active',
    every(20, 0, 1000).map((ms) => (ms < 500 ? `${ms / 1000},1,5,2,4,0` : `${ms / 1000},0,,0,,1`)),
  );
  expect(await inspectLog(path)).toMatchObject({
    disengagements: [{ timeS: 0.5, reason: 'SteerRptOverride' }],
    streams: [{ count: 50 }, { role: 'report' }, { role: 'report' }],
  });
  expect(column((await readCommands(path, {})).messages, Message.edges).filter(Boolean)).toEqual([
    Edge.enable,
    Edge.disable,
  ]);
});

describe("a file's one topic", () => {
  const echo = (): string =>
    file(
      'a.csv',
      rows((ms) => `${stamp(ms)},base,20.0,0.0,0.0,14,True,False,False`),
    );

  test('is not needed for timing, and the stamp is read from both its columns', async () => {
    expect((await inspectLog(echo(), { timeColumn: '1' })).streams).toMatchObject([{ name: 'rows', ...TIMING }]);
  });

  test('is asked for when the fields fit several', async () => {
    await expect(readCommands(echo(), {})).rejects.toThrow(/--topic.*steering\/cmd, .*brake\/cmd, .*throttle\/cmd\.$/);
    expect((await readCommands(echo(), { topic: '/x/throttle/cmd' })).messages[Message.throttleCmd]).toBe(20);
  });

  test('is refused if the rows do not fit it', async () => {
    await expect(readCommands(echo(), { topic: '/vehicle/ulc/cmd' })).rejects.toThrow(
      'not messages of /vehicle/ulc/cmd',
    );
  });
});

describe('a guess that gives nonsense', () => {
  test.each([
    ['a time of day as a fraction', 'time', (ms: number) => 0.5 + ms / 86_400_000, 'days'],
    ['seconds under a heading that says otherwise', 'time_us', (ms: number) => ms / 1000, 's'],
  ] as const)('is asked about: megahertz from %s', async (_name, heading, value, timeUnit) => {
    const path = file(
      'a.csv',
      heading,
      rows((ms) => value(ms).toFixed(10)),
    );
    await expect(inspectLog(path)).rejects.toThrow(/kHz\. What is its unit\? Choose with --time-unit/);
    expect((await inspectLog(path, { timeUnit })).streams[0]).toMatchObject(TIMING);
  });

  test.each([
    ['PGN', (id: string) => id],
    ['what', (id: string) => `wheel ${id}`],
  ])('is asked about: one stream where "%s" holds many', async (heading, cell) => {
    const path = file(
      'a.csv',
      `time,${heading}`,
      frames((ms, id) => `${ms / 1000},${cell(id)}`),
    );
    await expect(inspectLog(path)).rejects.toThrow(`controller.log.streamColumn: ${heading}, none.`);
    expect((await inspectLog(path, { streamColumn: heading })).streams[1]).toMatchObject(TIMING);
    expect((await inspectLog(path, { streamColumn: 'none' })).streams).toMatchObject([{ count: 288 }]);
  });

  test('is not suspected of a column that only counts laps', async () => {
    expect(
      (
        await inspectLog(
          file(
            'a.csv',
            'time,lap_id',
            rows((ms) => `${ms / 1000},${ms >> 9}`),
          ),
        )
      ).streams,
    ).toHaveLength(1);
  });

  test.each([
    [
      ['time,topic', rows((ms) => `${ms / 1000},/vehicle/ulc/cmd`)],
      /line 2: The commands of \/vehicle\/ulc\/cmd have no values/,
    ],
    [['__time,/r/ulc/cmd/enable', rows((ms) => `${ms / 1000},1`)], /have no values/],
    [['time,topic,cmd', rows((ms) => `${ms / 1000},/vehicle/ulc/cmd,`)], /cmd is NaN.*88 messages/],
    [[rows(() => '0,0,,2.5,0.0,0.0,0.0,0.0,1,True,False,False,False,False')], /Every row has the same time/],
  ])('is refused: commands with no values or no times (%#)', async (lines, message) => {
    await expect(readCommands(file('a.csv', ...lines), {})).rejects.toThrow(message);
  });
});

test('a stream column that names vehicles gives each its commands', async () => {
  const path = file(
    'a.csv',
    'time,vehicle,speed',
    frames((ms, id) => `${ms / 1000},r${id},${id[0]}`),
  );
  const { messages } = await readCommands(path, { streamColumn: 'vehicle', namespace: 'r210' });
  expect(column(messages, Message.ulcCmd)).toEqual(TIMES_MS.map(() => 2));
});
