import { Ring } from '../kernel/ring.ts';
import { ZERO } from '../math/scalar.ts';

class Sample {
  value = ZERO;
}

/** An actuator's dead time: its last few commands, one for each step. */
export class DelayLine {
  readonly samples = new Ring(() => new Sample());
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
export function delay({ samples }: DelayLine, passage: Passage): void {
  const { steps } = passage;
  const whole = steps | 0;
  if (samples.length === 0) samples.push().value = passage.before;
  samples.push().value = passage.value;
  while (samples.length > whole + 2) samples.shift();
  const newer = samples.at(Math.max(samples.first, samples.end - 1 - whole)).value;
  passage.value = newer + (steps - whole) * (samples.at(samples.first).value - newer);
}
