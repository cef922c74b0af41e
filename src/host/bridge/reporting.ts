/** Makes the reports that clients want, and sends them back over the modelled link. */
import { eventBit } from '../../core/kernel/event-log.ts';
import { Link, Packet } from '../../core/link/link.ts';
import { reverseFaults } from '../../core/scenario/link-settings.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import type { Simulation } from '../../core/run/simulation.ts';
import { Reporter, type Report } from '../ros/reports.ts';
import type { Sample, ToBridge } from './messages.ts';

const TIMEOUT = eventBit('timeout');

export class Reporting {
  readonly #sim: Simulation;
  readonly #post: (message: ToBridge) => void;
  readonly #reporter: Reporter;
  readonly #link = new Link('reports');
  readonly #packet = new Packet();
  readonly #inFlight = new Set<NodeJS.Timeout>();
  #linkOf: Scenario | null = null;

  constructor(sim: Simulation, post: (message: ToBridge) => void) {
    this.#sim = sim;
    this.#post = post;
    this.#reporter = new Reporter(sim.polaris, sim.stepHz, sim.scenario.bridge);
  }

  /** A controller may wait for a report before it sends or steps, so it gets the present state without one. */
  greet(reports: readonly Report[], client?: number): void {
    this.#post({ kind: 'greeting', sample: this.#sample(reports), client });
  }

  stepped(wanted: readonly Report[]): void {
    const sim = this.#sim;
    this.#reporter.advance();
    const sample = this.#sample(wanted.filter((report) => this.#reporter.isDue(report)));
    // In lockstep a step's reports must come before its reply, whatever the link.
    if (sim.scenario.delivery === 'lockstep') this.#post({ kind: 'sample', sample });
    else this.#carry(sample);
    if (!(sim.log.fired & TIMEOUT)) return;
    const event = sim.events.findLast(({ kind }) => kind === 'timeout');
    if (event) this.#post({ kind: 'warn', text: [event.title, event.why?.text].filter(Boolean).join('. ') });
  }

  /** Drops the reports that are still on their way. */
  close(): void {
    for (const timer of this.#inFlight) clearTimeout(timer);
  }

  #sample(reports: readonly Report[]): Sample {
    const messages = reports.map((report) => [report.topic, this.#reporter.message(report)] as const);
    return { timeS: this.#reporter.timeS, dbwEnabled: this.#sim.polaris.state.dbw.enabled, messages };
  }

  /** One step's reports travel as one packet. */
  #carry(sample: Sample): void {
    const { scenario, clockS } = this.#sim;
    if (scenario !== this.#linkOf)
      this.#link.configure(reverseFaults((this.#linkOf = scenario).link), scenario.seed, null);
    this.#packet.sentS = clockS;
    this.#link.carry(this.#packet);
    for (const arrivedS of [this.#packet.arrivedS, this.#packet.copyArrivedS]) {
      if (arrivedS <= clockS) this.#post({ kind: 'sample', sample });
      else if (arrivedS > clockS) this.#postLater(sample, 1000 * (arrivedS - clockS));
    }
  }

  #postLater(sample: Sample, delayMs: number): void {
    const timer = setTimeout(() => {
      this.#inFlight.delete(timer);
      this.#post({ kind: 'sample', sample });
    }, delayMs);
    this.#inFlight.add(timer);
  }
}
