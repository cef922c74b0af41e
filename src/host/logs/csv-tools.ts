/** Knows the files of some programs by their layout, and names the columns of those that write no headings. */
import { wordsOf } from './cells.ts';
import { CAN_DATA } from './csv-layout.ts';
import type { Table, Tool } from './csv-table.ts';

export const FOXGLOVE = "Foxglove's plot";
export const ROS2_ECHO = 'ros2 topic echo --csv';
export const BAGPY = 'bagpy';

/** Each is known by the words of its first headings. */
const TOOLS: readonly (Tool & { readonly begins: RegExp })[] = [
  { name: FOXGLOVE, begins: /^[^,]*,receive time,header stamp,topic,value\b/, timeColumn: 1, timeUnit: 's' },
  { name: 'rostopic echo -p', begins: /^time,field\b/, timeColumn: 0, timeUnit: 'ns' },
  { name: BAGPY, begins: /^time,header seq,header stamp secs,/, timeColumn: 0, timeUnit: 's' },
  { name: 'python-can', begins: /^timestamp,arbitration id,extended,/, timeColumn: 0, timeUnit: 's' },
  { name: 'SavvyCAN', begins: /^time stamp,id,extended,/, timeColumn: 0, timeUnit: 'us' },
];

export function recognise(table: Table): Table {
  const { headings, sample } = table;
  const known = (name: string, named: readonly string[]): Table => {
    return {
      ...table,
      tool: { name, timeColumn: 0, timeUnit: 's' },
      headings: headings.map((heading, i) => named[i] ?? heading),
    };
  };
  if (CAN_DATA.test(sample[0][3] ?? ''))
    return { ...known('candump -L', []), headings: ['time', 'interface', 'can_id', 'data', 'flags'] };
  if (headings[0].toLowerCase() === '__time') return known('PlotJuggler', []);
  if (headings.every((heading) => heading === '') && beginsWithStamp(sample)) {
    return known(ROS2_ECHO, ['header.stamp.sec', 'header.stamp.nanosec']);
  }
  const words = headings
    .slice(0, 5)
    .map((heading) => wordsOf(heading).join(' '))
    .join();
  return { ...table, tool: TOOLS.find(({ begins }) => begins.test(words)) };
}

/** A ROS header is whole seconds, nanoseconds, and a frame's name, which is often empty. */
function beginsWithStamp(sample: Table['sample']): boolean {
  const rows = sample.filter(([sec, nanosec = '']) => /^\d{1,10}$/.test(sec) && /^\d{1,9}$/.test(nanosec));
  const hasFrame = rows.every((cells) => cells.length > 3 && !/^[\d.,+-]+$/.test(cells[2]));
  const countsWithinSeconds = rows.some(
    ([sec, nanosec], i) => sec === rows[i - 1]?.[0] && +nanosec >= +rows[i - 1][1] + 1e5,
  );
  const hasNanoseconds = rows.some((cells) => +cells[1] >= 1e6) || rows.every((cells) => cells[1] === '0');
  return rows.length >= 0.9 * sample.length && hasNanoseconds && (hasFrame || countsWithinSeconds);
}
