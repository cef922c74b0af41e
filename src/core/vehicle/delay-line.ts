import { listOf } from '../kernel/tree.ts';
import { ZERO } from '../math/scalar.ts';

/** An actuator's dead time: its last few commands, one for each step, the newest first. Empty while it has none. */
export function createDelayLine(): number[] {
  return listOf(() => 0);
}

/** What `delay` works on. `before` stands for the steps from before the line began. */
export class Passage {
  value = ZERO;
  before = ZERO;
  steps = ZERO;
}

/**
 * Takes this step's value, and leaves in its place that of `steps` ago. A part of a step is interpolated, so that a
 * result follows the dead time smoothly, as fitting it to a log needs.
 */
export function delay(line: number[], passage: Passage): void {
  const whole = passage.steps | 0;
  while (line.length < whole + 2) line.push(line.length === 0 ? passage.before : line[line.length - 1]);
  for (let i = line.length - 1; i > 0; i--) line[i] = line[i - 1];
  line[0] = passage.value;
  passage.value = line[whole] + (passage.steps - whole) * (line[whole + 1] - line[whole]);
}

export function drain(line: number[]): void {
  if (line.length > 0) line.length = 0;
}
