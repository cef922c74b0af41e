import type { EventLog } from '../kernel/event-log.ts';
import type { Part } from '../kernel/part.ts';
import { leaves } from '../kernel/tree.ts';
import type { Polaris } from '../vehicle/polaris.ts';
import { Collision } from '../vehicle/state.ts';

/** The endings that a step can come to by itself. The state holds the position. */
const HALTS = [null, 'left-map', 'rollover', 'fault', 'collision'] as const;
type Halt = (typeof HALTS)[number];

/** Counts the steps, and halts the run when the vehicle cannot go on. */
export class Endings implements Part {
  readonly id = 'progress';
  readonly version = 1;
  readonly role = 'physical';
  readonly state = { steps: 0, halt: 0 };
  private readonly events: EventLog;
  private readonly polaris: Polaris;
  private readonly program: { readonly failure: string | null } | null;

  constructor(events: EventLog, polaris: Polaris, program: Endings['program']) {
    this.program = program;
    this.events = events;
    this.polaris = polaris;
  }

  get halt(): Halt {
    return HALTS[this.state.halt];
  }

  step(number: number): void {
    this.state.steps = number;
    // Every other number feeds one of these within the step.
    const { comM, orientation, engine, energy, offMap, collision } = this.polaris.state;
    const sum = comM.x + comM.y + comM.z + orientation.w + engine.speedRadPerS + energy.kineticJ + energy.fuelJ;
    if (!Number.isFinite(sum) || this.program?.failure) this.end('fault', this.describeFault().split('\n')[0]);
    else if (offMap) this.end('left-map', 'The vehicle left the map');
    else if (collision !== Collision.none) this.end('collision', this.describeCollision());
    else if (this.polaris.rolledOver()) this.end('rollover', 'The vehicle rolled over');
  }

  /** Which number is not finite, and when, or why the program failed. */
  describeFault(): string {
    if (this.program?.failure) return this.program.failure;
    const bad = [...leaves(this.polaris.state, 'vehicle')].find(([, value]) => !Number.isFinite(Number(value)));
    return `${bad?.[0]} became ${bad?.[1]} at step ${this.state.steps}`;
  }

  private describeCollision(): string {
    const { collision, velocityMps: v } = this.polaris.state;
    const speed = `${Math.sqrt(v.x * v.x + v.y * v.y + v.z * v.z).toFixed(1)} m/s`;
    return `The vehicle hit ${collision === Collision.bank ? 'a bank' : 'the ground hard enough to crush a tyre,'} at ${speed}`;
  }

  private end(halt: NonNullable<Halt>, title: string): void {
    this.state.halt = HALTS.indexOf(halt);
    this.events.add(halt, this.state.steps, title);
  }
}
