/** Runs the step steer and draws it, against Project Chrono's, in docs/step-steer.svg. */
import { writeFileSync } from 'node:fs';
import { CHRONO, figuresOf, stepSteer, type Response } from '../src/core/vehicle/step-steer.fixture.ts';

const FILE = 'docs/step-steer.svg';
const [TOP, BOTTOM, WIDTH, SECONDS] = [80, 280, 290, 4];
const simulated = stepSteer();

function drawChart(left: number, title: string, key: keyof Response, tick: number, ticks: number): string[] {
  const x = (timeS: number): string => (left + (WIDTH * timeS) / SECONDS).toFixed(1);
  const y = (value: number): string => (BOTTOM - ((BOTTOM - TOP) * value) / (tick * ticks)).toFixed(1);
  const upTo = (last: number): number[] => Array.from({ length: last + 1 }, (_, i) => i);
  const points = simulated.filter((_, step) => step % 2 === 0).map((at) => `${x(at.timeS)},${y(at[key])}`);
  return [
    `<text x="${left}" y="${TOP - 12}" font-weight="600">${title}</text>`,
    ...upTo(ticks).flatMap((i) => [
      `<path d="M${left} ${y(i * tick)}h${WIDTH}" stroke="${i === 0 ? '#555' : '#e4e4e4'}"/>`,
      `<text x="${left - 8}" y="${y(i * tick)}" dy="4" text-anchor="end">${+(i * tick).toFixed(2)}</text>`,
    ]),
    ...upTo(SECONDS).map((timeS) => `<text x="${x(timeS)}" y="${BOTTOM + 18}" text-anchor="middle">${timeS} s</text>`),
    `<polyline fill="none" stroke="#0072b2" stroke-width="1.5" points="${points.join(' ')}"/>`,
    ...CHRONO.map((at) => `<circle cx="${x(at.timeS)}" cy="${y(at[key])}" r="3" fill="#cc3311"/>`),
  ];
}

const lines = [
  '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="312" viewBox="0 0 720 312" font-family="sans-serif" font-size="12">',
  '<rect width="720" height="312" fill="#fff"/>',
  '<text x="56" y="22" font-size="15" font-weight="600">Step steer of a Polaris MRZR at 8 m/s, in two simulators</text>',
  '<text x="56" y="41" fill="#555">Lines: Furrow, given its mass and geometry. Dots: Project Chrono.</text>',
  ...drawChart(56, 'Yaw rate (rad/s)', 'yawRateRadPerS', 0.05, 6),
  ...drawChart(406, 'Roll (degrees)', 'rollDeg', 0.5, 4),
  '</svg>',
];
writeFileSync(FILE, `${lines.join('\n')}\n`);
console.log(figuresOf(simulated), `\nWrote ${FILE}`);
