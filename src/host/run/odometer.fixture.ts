/** A made-up part, as a contributor would add one. It counts steps, and has a second signal from the hundredth on. */
import type { Channel } from '../../core/kernel/channel.ts';
import type { Part } from '../../core/kernel/part.ts';

const STEPS: Channel = { key: 'odometer.steps', unit: '', aggregate: 'total', meaning: 'Steps taken.' };
const HUNDREDS: Channel = {
  key: 'odometer.hundreds',
  unit: '',
  aggregate: 'total',
  meaning: 'Whole hundreds of them.',
};
const [EARLY, LATE] = [[STEPS], [STEPS, HUNDREDS]];

export class Odometer implements Part {
  readonly id = 'odometer';
  readonly version = 1;
  readonly role = 'physical';
  readonly state = { steps: 0 };
  readonly views = { odometer: () => this.state };

  get signals(): readonly Channel[] {
    return this.state.steps < 100 ? EARLY : LATE;
  }

  step(): void {
    this.state.steps++;
  }

  sample(row: Float64Array, at: number): void {
    row[at] = this.state.steps;
    if (this.signals === LATE) row[at + 1] = Math.floor(this.state.steps / 100);
  }
}
