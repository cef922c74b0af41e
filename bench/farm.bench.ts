/** The memory that ruts and crushed crop take, against the distance driven and against the size of the map. */
import { TestDrive } from '../src/core/vehicle/drive.fixture.ts';
import { report } from './measure.ts';

const KEYFRAME_S = 10;
const NODES = 65;

/** Drives east across a level map of loam under crop, saving pages as a recorded run does. */
function bytesAfter(minutes: number, sideM: number): { heldBytes: number; distanceM: number } {
  const cellM = sideM / (NODES - 1);
  const heightsM = new Float32Array(NODES * NODES);
  const terrain = { columns: NODES, rows: NODES, cellXM: cellM, cellYM: cellM, heightsM };
  const drive = new TestDrive({ terrain, surface: 'loam', crop: true, xM: -5500, yM: -1000, yawRad: 0.2 });
  const farm = drive.farm!;
  for (let timeS = 0; timeS < 60 * minutes; timeS += KEYFRAME_S) {
    drive.run(KEYFRAME_S, { speedMps: 3, steeringDeg: 0 });
    farm.savePages();
  }
  const heldBytes = farm.savePages().reduce((sum, { bytes }) => sum + bytes.length, 0);
  return { heldBytes, distanceM: drive.state.distanceM };
}

const [short, long, wide] = [bytesAfter(6, 12_000), bytesAfter(60, 12_000), bytesAfter(6, 1_200_000)];
const perM = ({ heldBytes, distanceM }: typeof short): number => heldBytes / distanceM;
const near = (ratio: number): [string, boolean] => [ratio.toFixed(2), Math.abs(ratio - 1) < 0.1];

report(
  'Pages after an hour at 3 m/s',
  `${(long.heldBytes / 1e6).toFixed(1)} MB, ${perM(long).toFixed(0)} bytes a metre`,
);
report('Bytes a metre, 60 minutes against 6', ...near(perM(long) / perM(short)));
report('Bytes, on a map 100 times as wide', ...near(wide.heldBytes / short.heldBytes));
