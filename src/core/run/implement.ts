import type { Channel } from '../kernel/channel.ts';
import type { Part } from '../kernel/part.ts';
import type { Polaris } from '../vehicle/polaris.ts';

const SIGNALS: readonly Channel[] = [
  { key: 'energy.drawbarJ', unit: 'J', meaning: 'Work done on the implement', aggregate: 'total' },
];

/** Records the ledger's drawbar line, from when a run first pulls something. */
export class Implement implements Part {
  readonly id = 'implement';
  readonly version = 1;
  readonly role = 'account';
  readonly state = {};
  signals: readonly Channel[] = [];
  private readonly polaris: Polaris;

  constructor(polaris: Polaris) {
    this.polaris = polaris;
  }

  configure(): void {
    if (this.polaris.parameters().drawbar.pullN > 0 || this.polaris.state.energy.drawbarJ !== 0) this.signals = SIGNALS;
  }

  sample(row: Float64Array, at: number): void {
    if (this.signals.length > 0) row[at] = this.polaris.state.energy.drawbarJ;
  }
}
