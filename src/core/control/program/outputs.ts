import type { Channel } from '../../kernel/channel.ts';
import { Kept } from '../../kernel/kept.ts';
import type { Part } from '../../kernel/part.ts';
import { listOf } from '../../kernel/tree.ts';
import { unitOfName } from '../../kernel/units.ts';
import { BadMessage } from '../../ros/commands.ts';
import { MAX_DRAWINGS, MAX_SIGNALS, type Answer } from './answer.ts';
import { USER_PREFIX, type Drawing } from './protocol.ts';

/** A controller's own signals and drawings. Each holds until it is given again. */
export class Outputs implements Part {
  readonly id = 'user';
  readonly version = 1;
  readonly role = 'account';
  readonly state = {
    names: new Kept<string[]>([]),
    values: listOf(() => 0),
    drawings: new Kept<[name: string, drawing: Drawing][]>([]),
  };
  signals: readonly Channel[] = [];
  private places = new Map<string, number>();

  /** Throws BadMessage if taking it would pass a limit. */
  check({ signals, drawings }: Answer): void {
    const { names, drawings: drawn } = this.state;
    const count = (held: readonly string[], given: readonly [string, unknown][]): number =>
      new Set([...held, ...given.map(([name]) => name)]).size;
    if (signals.some(([name]) => !this.places.has(name)) && count(names.value, signals) > MAX_SIGNALS) {
      throw new BadMessage(`A run has at most ${MAX_SIGNALS} signals. Use the same names in every cycle.`);
    }
    if (drawn.value.length + drawings.length <= MAX_DRAWINGS) return;
    const held = drawn.value.map(([name]) => name);
    if (count(held, drawings) > MAX_DRAWINGS) {
      throw new BadMessage(`The map holds at most ${MAX_DRAWINGS} drawings. Use the same names, or set some to null.`);
    }
  }

  take({ signals, drawings }: Pick<Answer, 'signals' | 'drawings'>): void {
    const { names, values, drawings: drawn } = this.state;
    for (const [name, value] of signals) {
      if (!this.places.has(name)) {
        names.value.push(name);
        this.restored();
      }
      values[this.places.get(name)!] = value;
    }
    for (const [name, drawing] of drawings) {
      const at = drawn.value.findIndex(([held]) => held === name);
      if (drawing !== null) drawn.value[at < 0 ? drawn.value.length : at] = [name, drawing];
      else if (at >= 0) drawn.value.splice(at, 1);
    }
  }

  sample(row: Float64Array, at: number): void {
    const { values } = this.state;
    for (let i = 0; i < values.length; i++) row[at + i] = values[i];
  }

  restored(): void {
    const names = this.state.names.value;
    this.places = new Map(names.map((name, place) => [name, place]));
    this.signals = names.map((name) => ({
      key: USER_PREFIX + name,
      unit: unitOfName(name),
      aggregate: 'level',
      meaning: `The controller's own signal "${name}".`,
    }));
  }
}
