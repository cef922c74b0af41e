/** The layouts that come with Furrow. */
import type { Chart, ChartLayout, Trace } from '../../core/analysis/chart-layout.ts';

const TIMING: Chart[] = [
  {
    title: 'Command age',
    inMs: true,
    traces: [
      { key: 'timing.commandAgeS', label: 'Command age' },
      { key: 'timing.timeoutS', label: 'Timeout', form: 'limit' },
    ],
  },
  {
    title: 'Queue depth',
    counts: true,
    traces: [
      { key: 'timing.queueDepth', label: 'Queue depth' },
      { key: 'timing.lowWater', label: 'Low water', form: 'shaded' },
    ],
  },
  {
    title: 'Skipped and repeated',
    counts: true,
    lanes: true,
    traces: [
      { key: 'timing.repeatedTicks', label: 'Repeated ticks' },
      { key: 'timing.skippedCommands', label: 'Skipped commands' },
      { key: 'timing.skippedCycles', label: 'Skipped cycles' },
      { key: 'timing.discardedSteps', label: 'Discarded steps' },
    ],
  },
  {
    title: 'Pacing depth',
    under: 'buffered',
    traces: [
      { key: 'pacing.depth', label: 'Pacing depth' },
      { key: 'pacing.target', label: 'Target', form: 'shaded' },
    ],
  },
  { title: 'Pacing scale', under: 'buffered', traces: [{ key: 'pacing.scale', label: 'Pacing scale' }] },
  { title: 'Speed', traces: [{ key: 'vehicle.speedMps', label: 'Speed' }] },
];

const TRACKING: Chart[] = [
  { title: 'Cross-track error', traces: [{ key: 'route.crossTrackM', label: 'Cross-track error' }] },
  { title: 'Heading error', traces: [{ key: '=deg(route.headingErrorRad)', label: 'Heading error', unit: 'deg' }] },
  {
    title: 'Steering wheel',
    traces: [
      { key: 'dbw.steeringDeg', label: 'Steering, actual' },
      { key: 'dbw.steeringCmdDeg', label: 'Steering, commanded' },
    ],
  },
  {
    title: 'Speed',
    traces: [
      { key: 'vehicle.speedMps', label: 'Speed, actual' },
      { key: 'dbw.speedCmdMps', label: 'Speed, commanded' },
    ],
  },
];

const WHEELS = { fl: 'front left', fr: 'front right', rl: 'rear left', rr: 'rear right' };

function ofWheels(title: string, name: string): Chart {
  const trace = ([wheel, words]: [string, string]): Trace => ({
    key: `wheel.${wheel}.${name}`,
    label: `${title}, ${words}`,
  });
  return { title, traces: Object.entries(WHEELS).map(trace) };
}

const TRACTION: Chart[] = [
  ofWheels('Slip', 'slip'),
  ofWheels('Sinkage', 'sinkageM'),
  {
    title: 'Speed and throttle',
    traces: [
      { key: 'vehicle.speedMps', label: 'Speed' },
      { key: 'dbw.throttlePercent', label: 'Throttle', axis: 'right' },
    ],
  },
  ofWheels('Load', 'loadN'),
  {
    title: 'Pull against slip',
    x: { key: 'wheel.rl.slip', label: 'Slip, rear left' },
    traces: [{ key: 'wheel.rl.forceN', label: 'Pull, rear left' }],
  },
];

const POSITIONING: Chart[] = [
  { title: 'GNSS fix', traces: [{ key: 'sensors.gnss.fix', label: 'GNSS fix' }] },
  {
    title: 'Error to the left',
    traces: [
      { key: 'route.crossTrackM', label: 'Cross-track error' },
      { key: 'sensors.gnss.leftErrorM', label: 'GNSS error' },
    ],
  },
  { title: 'Crushed crop', traces: [{ key: 'farm.crushedM2', label: 'Crushed crop' }] },
];

const LOG: Chart[] = [
  ...TRACKING.slice(2),
  { title: 'Yaw rate', traces: [{ key: 'vehicle.yawRateRadPerS', label: 'Yaw rate' }] },
  { title: 'Drive-by-wire', traces: [{ key: 'dbw.enabled', label: 'Drive-by-wire' }] },
  TIMING[0],
];

/** The first is the default. */
export const SUPPLIED_LAYOUTS: readonly ChartLayout[] = [
  { name: 'Timing', charts: TIMING },
  { name: 'Tracking', charts: TRACKING },
  { name: 'Traction', charts: TRACTION },
  { name: 'Positioning', charts: POSITIONING },
  { name: 'Log', charts: LOG },
];
