/** Makes the reports that clients want, and sends them back over the modelled link. */
import { WayBack } from '../../core/link/way-back.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import { whereaboutsOf } from '../../core/ros/route.ts';
import type { Simulation } from '../../core/run/simulation.ts';
import { Reporter, type Report } from '../../core/ros/reports.ts';
import type { Sample, ToBridge } from './messages.ts';

const REPEAT_MS = 500;
const CROSS_TRACK = 'route.crossTrackM';

export class Reporting {
  readonly #sim: Simulation;
  readonly #post: (message: ToBridge) => void;
  readonly #reporter: Reporter;
  /** One step's reports travel as one packet. */
  readonly #wayBack = new WayBack('reports', (): Sample => ({
    timeS: 0,
    dbwEnabled: false,
    offRouteM: 0,
    messages: [],
  }));
  readonly #hasRoute: boolean;
  #nextArrival: NodeJS.Timeout | undefined;
  #repeating: NodeJS.Timeout | undefined;
  #linkOf: Scenario | null = null;

  constructor(sim: Simulation, post: (message: ToBridge) => void) {
    this.#sim = sim;
    this.#post = post;
    this.#hasRoute = sim.signals.some(({ key }) => key === CROSS_TRACK);
    this.#reporter = new Reporter(sim.polaris, sim.stepHz, whereaboutsOf(sim.setup), sim.sensors);
  }

  /** A controller may wait for a report before it sends or steps, so it gets the present state without one. */
  greet(reports: readonly Report[], client?: number): void {
    this.#post({ kind: 'greeting', sample: this.#sample(reports), client });
  }

  /** A node may join a ROS graph at any time, and wait for a report. While the run stands still it would get none. */
  repeatWhileStill(wanted: () => readonly Report[]): void {
    let steps = this.#sim.steps;
    this.#repeating = setInterval(() => {
      if (steps === this.#sim.steps) this.greet(wanted());
      steps = this.#sim.steps;
    }, REPEAT_MS);
  }

  stepped(wanted: readonly Report[]): void {
    const sim = this.#sim;
    this.#reporter.advance();
    const sample = this.#sample(wanted.filter((report) => this.#reporter.isDue(report)));
    if (sim.scenario !== this.#linkOf) this.#wayBack.configure((this.#linkOf = sim.scenario));
    this.#wayBack.send(sim.clockS, sample);
    this.#publishUpTo(sim.clockS);
    if (sim.ending) this.#post({ kind: 'ended' });
    for (const kind of ['timeout', 'lost-request'] as const) {
      const event = sim.began(kind) ? sim.events.findLast((each) => each.kind === kind) : undefined;
      if (!event) continue;
      const text = [event.title, event.why?.text].filter(Boolean).join('. ');
      this.#post({ kind: 'warn', text, ...(kind === 'lost-request' && { hint: kind }) });
    }
  }

  /** Drops the reports that are still on their way. */
  close(): void {
    clearInterval(this.#repeating);
    clearTimeout(this.#nextArrival);
  }

  #sample(reports: readonly Report[]): Sample {
    const messages = reports.map((report) => [report.topic, this.#reporter.message(report)] as const);
    const { polaris } = this.#sim;
    const offRouteM = this.#hasRoute ? Math.abs(this.#sim.read(CROSS_TRACK)) : 0;
    return { timeS: this.#reporter.timeS, dbwEnabled: polaris.state.dbw.enabled, offRouteM, messages };
  }

  /** What arrives between two steps is published on time, by the real clock. */
  #publishUpTo(timeS: number): void {
    const { pipe } = this.#wayBack;
    for (let arrival; (arrival = pipe.receive({ timeS }));) this.#post({ kind: 'sample', sample: arrival.payload });
    const nextS = pipe.nextArrivalS;
    clearTimeout(this.#nextArrival);
    if (nextS < Infinity) this.#nextArrival = setTimeout(() => this.#publishUpTo(nextS), 1000 * (nextS - timeS));
  }
}
