/** Runs the drawbar test and draws it in docs/drawbar.svg. */
import { writeFileSync } from 'node:fs';
import { CONE_INDICES_KPA, measureDrawbar, predictedPullN } from '../src/core/vehicle/drawbar.fixture.ts';
import { resolvePolarisParameters } from '../src/core/vehicle/parameters.ts';

const FILE = 'docs/drawbar.svg';
const STAGES = 12;
const MAX_SLIP = 0.45;
const MAX_PULL_KN = 9;
const PLOT = { left: 56, right: 640, top: 56, bottom: 372 };
const COLOURS = ['#0072b2', '#009e73', '#b87900', '#cc3311'];

const x = (slip: number): number => +(PLOT.left + (slip / MAX_SLIP) * (PLOT.right - PLOT.left)).toFixed(1);
const y = (pullN: number): number =>
  +(PLOT.bottom - (pullN / 1000 / MAX_PULL_KN) * (PLOT.bottom - PLOT.top)).toFixed(1);
const count = (length: number): number[] => Array.from({ length }, (_, i) => i);

function text(atX: number, atY: number, words: string | number, attributes = ''): string {
  return `<text x="${atX}" y="${atY}" ${attributes}>${words}</text>`;
}

function drawAxes(): string[] {
  const middle = 'text-anchor="middle"';
  return [
    text(PLOT.left, 22, 'Drawbar pull of the Ranger in AWD, by cone index', 'font-size="15" font-weight="600"'),
    text(
      PLOT.left,
      41,
      'Lines: Brixius, summed over the four wheels. Dots: simulated, with the wheels at 2 m/s.',
      'fill="#555"',
    ),
    ...count(MAX_PULL_KN + 1).flatMap((kn) => [
      `<path d="M${PLOT.left} ${y(1000 * kn)}H${PLOT.right}" stroke="${kn === 0 ? '#555' : '#e4e4e4'}"/>`,
      text(PLOT.left - 8, y(1000 * kn) + 4, kn, 'text-anchor="end"'),
    ]),
    ...count(10).map((i) => text(x(i / 20), PLOT.bottom + 18, 5 * i, middle)),
    text(x(MAX_SLIP / 2), PLOT.bottom + 38, 'Slip of the rear wheels (%)', middle),
    text(-y(500 * MAX_PULL_KN), 22, 'Pull (kN)', `${middle} transform="rotate(-90)"`),
  ];
}

function drawSoil(coneIndexKpa: number, colour: string): string[] {
  const p = resolvePolarisParameters();
  const points = measureDrawbar(coneIndexKpa, STAGES);
  const worst = Math.max(...points.map(({ pullN, predictedN }) => Math.abs(pullN / predictedN - 1)));
  console.log(`${coneIndexKpa} kPa: at most ${(100 * worst).toFixed(2)}% from the curve`);
  const curve = count(181)
    .map((i) => ({ slip: (i * MAX_SLIP) / 180, pullN: predictedPullN(p, coneIndexKpa, (i * MAX_SLIP) / 180) }))
    .filter(({ pullN }) => pullN >= 0);
  // The two firmest soils end close together, so the first one's label is lifted.
  const labelY = y(curve[curve.length - 1].pullN) + (coneIndexKpa === CONE_INDICES_KPA[0] ? -2 : 6);
  return [
    `<polyline fill="none" stroke="${colour}" stroke-width="1.5" points="${curve.map(({ slip, pullN }) => `${x(slip)},${y(pullN)}`).join(' ')}"/>`,
    ...points.map(({ slip, pullN }) => `<circle cx="${x(slip)}" cy="${y(pullN)}" r="3.2" fill="${colour}"/>`),
    text(PLOT.right + 8, labelY, `${coneIndexKpa} kPa`, `fill="${colour}"`),
  ];
}

const lines = [
  '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="424" viewBox="0 0 720 424" font-family="sans-serif" font-size="12">',
  '<rect width="720" height="424" fill="#fff"/>',
  ...drawAxes(),
  ...CONE_INDICES_KPA.flatMap((coneIndexKpa, i) => drawSoil(coneIndexKpa, COLOURS[i])),
  '</svg>',
];
writeFileSync(FILE, `${lines.join('\n')}\n`);
console.log(`Wrote ${FILE}`);
