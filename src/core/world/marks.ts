import type { Channel } from '../kernel/channel.ts';
import type { Page } from '../kernel/page.ts';
import type { Part } from '../kernel/part.ts';
import type { FarmState } from './farm-state.ts';

export const FARM_SIGNALS: readonly Channel[] = [
  { key: 'farm.crushedM2', unit: 'm²', meaning: 'Crop crushed so far, by tyres or by the body', aggregate: 'total' },
  { key: 'farm.maxRutM', unit: 'm', meaning: 'The deepest rut so far', aggregate: 'level' },
];

/** The ruts and the crushed crop, which the vehicle stamps as it steps. With no farm they stay at zero. */
export class Marks implements Part {
  readonly id = 'farm';
  readonly version = 1;
  readonly role = 'physical';
  readonly signals = FARM_SIGNALS;
  readonly state: object;
  readonly views = { farm: () => this.state };
  readonly farm: FarmState | null;

  constructor(farm: FarmState | null) {
    this.farm = farm;
    this.state = farm?.state ?? {};
  }

  sample(row: Float64Array, at: number): void {
    const { farm } = this;
    row[at] = farm === null ? 0 : farm.state.crushedM2;
    row[at + 1] = farm === null ? 0 : farm.state.maxRutM;
  }

  savePages(): readonly Page[] {
    return this.farm?.savePages() ?? [];
  }

  restored(pages: readonly Page[]): void {
    this.farm?.loadPages(pages);
  }
}
