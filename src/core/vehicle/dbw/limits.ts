import { ZERO } from '../../math/scalar.ts';

/** How ds_dbw carries a rate, acceleration or jerk limit: in whole steps, at most 254 of them, and no less than a floor. */
export class Limit {
  /** What a command asks for, and what `decode` makes of it: 0 stands for the default. */
  asked = ZERO;
  value = ZERO;
  readonly #step: number = 0;
  readonly #floor: number = 0;
  readonly #unlimited: number = 0;

  constructor(step: number, floor: number, unlimited = 1e9) {
    this.#step = step;
    this.#floor = floor;
    this.#unlimited = unlimited;
  }

  /** Zero and NaN ask for the default. Infinity and any negative number ask for no limit. */
  decode(): this {
    const { asked } = this;
    if (!asked) {
      this.value = 0;
    } else if (asked < 0 || asked === Infinity) {
      this.value = this.#unlimited;
    } else {
      const carried = Math.min(254, Math.round(asked / this.#step)) * this.#step;
      this.value = Math.min(this.#unlimited, Math.max(this.#floor, carried));
    }
    return this;
  }
}

export const STEERING_RATE = new Limit(4, 100);
export const STEERING_ACCEL = new Limit(100, 300);
export const THROTTLE_RATE = new Limit(10, 100);
export const BRAKE_PERCENT_RATE = new Limit(10, 50);
export const BRAKE_PRESSURE_RATE = new Limit(10, 20);
export const BRAKE_TORQUE_RATE = new Limit(1000, 2000);
// For the speed controller, "no limit" is the top of its range.
export const ULC_ACCEL = new Limit(0.025, 0.3, 3);
export const ULC_DECEL = new Limit(0.025, 0.3, 6);
export const ULC_JERK = new Limit(0.1, 1, 25);
