/** Knows the files of some programs by their layout, and names the columns of those that write no headings. */
import { plainNumber } from './cells.ts';
import { CAN_DATA } from './csv-layout.ts';
import { findHeading, type Table, type Tool } from './csv-table.ts';

export const FOXGLOVE = "Foxglove's plot";
export const ROS2_ECHO = 'ros2 topic echo --csv';
export const BAGPY = 'bagpy';
export const SAVVYCAN = 'SavvyCAN';

/** Each is known by the words of some of its headings, of which the first is the time's. */
const TOOLS: readonly { name: string; timeUnit: Tool['timeUnit']; marks: readonly RegExp[] }[] = [
  { name: FOXGLOVE, timeUnit: 's', marks: [/^receive time$/, /^topic$/, /^value$/] },
  { name: BAGPY, timeUnit: 's', marks: [/^time$/, /^header seq$/, /^header stamp secs$/] },
  { name: 'python-can', timeUnit: 's', marks: [/^timestamp$/, /^arbitration id$/, /^extended$/] },
  { name: SAVVYCAN, timeUnit: 'us', marks: [/^time stamp$/, /^id$/, /^extended$/] },
];

export function recognise(table: Table): Table {
  const { headings, sample } = table;
  const known = (name: string, named = headings, timeColumn = 0, timeUnit: Tool['timeUnit'] = 's'): Table => {
    return { ...table, tool: { name, timeColumn, timeUnit }, headings: named };
  };
  if (CAN_DATA.test(sample[0][3] ?? '')) return known('candump -L', ['time', 'interface', 'can_id', 'data']);
  const marked = headings.findIndex((heading) => /^(__|%)time$/i.test(heading));
  if (headings[marked]?.startsWith('_')) return known('PlotJuggler', headings, marked);
  if (marked >= 0 && headings.some((heading) => /^field\b/i.test(heading)))
    return known('rostopic echo -p', headings, marked, 'ns');
  if (headings.every((heading) => heading === '') && beginsWithStamp(table)) {
    return known(ROS2_ECHO, ['header.stamp.sec', 'header.stamp.nanosec', ...headings.slice(2)]);
  }
  const tool = TOOLS.find(({ marks }) => marks.every((mark) => findHeading(table, mark) >= 0));
  return tool ? { ...table, tool: { ...tool, timeColumn: findHeading(table, tool.marks[0]) } } : table;
}

/** A ROS header is whole seconds, nanoseconds, and a frame's name, which is often empty. */
function beginsWithStamp({ sample, decimal = 'point' }: Table): boolean {
  const rows = sample
    .map((cells) => ({ cells, numbers: cells.slice(0, 3).map((cell) => Number(plainNumber(cell, decimal))) }))
    .map(({ cells, numbers: [sec, nanosec, third] }) => ({
      sec,
      nanosec,
      hasFrame: cells.length > 3 && Number.isNaN(third),
    }))
    .filter(({ sec, nanosec }) => Number.isInteger(sec) && Number.isInteger(nanosec) && nanosec >= 0 && nanosec < 1e9);
  const countsWithinSeconds = rows.some(
    ({ sec, nanosec }, i) => sec === rows[i - 1]?.sec && nanosec >= rows[i - 1].nanosec + 1e5,
  );
  const hasNanoseconds = rows.some(({ nanosec }) => nanosec >= 1e6) || rows.every(({ nanosec }) => nanosec === 0);
  return (
    rows.length >= 0.9 * sample.length &&
    hasNanoseconds &&
    (countsWithinSeconds || rows.every(({ hasFrame }) => hasFrame))
  );
}
