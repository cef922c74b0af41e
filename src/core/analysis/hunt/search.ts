/**
 * The search for a failure. It goes in rounds of a fixed size, each chosen from the seed and the rounds before, so the
 * answer does not depend on how many workers share a round. Half of a round explores, with faults aimed at the clean
 * run's moments, and half climbs from the trials that came nearest.
 */
import { pow } from '../../math/elementary.ts';
import { randomStream, uniform } from '../../math/random.ts';
import { lerp } from '../../math/scalar.ts';
import type { Shard } from '../sweep-plan.ts';
import type { Moment } from './moments.ts';
import { approachOf, type Evaluate, type Outcome, type Trial } from './outcome.ts';
import { isOnWallClock, type Dimension, type Point, type Space } from './space.ts';

export interface Search {
  readonly space: Space;
  readonly clean: Outcome;
  readonly moments: readonly Moment[];
  readonly runs: number;
  readonly seed: number;
  /** Shards draw apart, and share out the moments. */
  readonly shard: Shard;
}

export interface Found {
  readonly runs: number;
  /** For each bound that broke, the mildest trial that broke it. */
  readonly broken: ReadonlyMap<string, Trial>;
  readonly nearest: Trial;
}

const ROUND = 8;
const ELITES = 3;
/** After the first failure it looks this much longer for other bounds that break. */
const RUNS_AFTER_FAILURE = 32;
const GOLDEN = 0.6180339887498949;

export async function search(hunt: Search, evaluate: Evaluate): Promise<Found> {
  const { space, clean } = hunt;
  const proposer = new Proposer(hunt);
  const broken = new Map<string, Trial>();
  let elites: Trial[] = [];
  let [runs, lastRun] = [0, hunt.runs];
  while (runs < lastRun) {
    const climbing = elites.filter((trial) => trial.failures.length === 0 && approachOf(trial, clean) > 1e-3);
    const points = Array.from({ length: Math.min(ROUND, lastRun - runs) }, (_, i) =>
      i % 2 === 1 && climbing.length > 0 ? proposer.near(climbing[(i >> 1) % climbing.length].point) : proposer.fresh(),
    );
    const trials = await evaluate(points);
    runs += trials.length;
    elites = [...elites, ...trials].sort((a, b) => approachOf(b, clean) - approachOf(a, clean)).slice(0, ELITES);
    for (const trial of trials) {
      for (const { key } of trial.failures) {
        if (space.harshness(trial.point) < space.harshness(broken.get(key)?.point ?? []) || !broken.has(key))
          broken.set(key, trial);
      }
    }
    const unbroken = Object.keys(clean.nearness).some((key) => !broken.has(key));
    if (broken.size > 0) lastRun = Math.min(lastRun, runs + (unbroken ? RUNS_AFTER_FAILURE : 0));
  }
  return { runs, broken, nearest: elites[0] };
}

class Proposer {
  private readonly hunt: Search;
  private readonly stream: number;
  private draws = 0;
  private explored = 0;
  private aimed = 0;

  constructor(hunt: Search) {
    this.hunt = hunt;
    this.stream = randomStream(hunt.seed, `hunt ${hunt.shard.index}`);
  }

  /** Mostly harsh, since a failure that is found can be made mild afterwards. */
  fresh(): Point {
    const { space } = this.hunt;
    const harshest = this.explored++ % 4 < 2;
    const levels = space.dimensions.map((dimension, i) => space.fit(i, this.level(dimension, harshest)));
    // Every fourth is spread evenly over the run, in case the moments miss what matters.
    const shared = this.explored % 4 === 0 ? null : this.aimed++;
    const point = space.dimensions.map((dimension, i) =>
      dimension.kind === 'time' ? space.fit(i, this.time(dimension, levels, shared)) : levels[i],
    );
    // One fault can hide another, as a delay moves the moment that an outage must hit.
    const kept = space.faults.filter(() => harshest || this.draw() < 0.6);
    const dropped = kept.length > 0 ? space.faults.filter((fault) => !kept.includes(fault)) : [];
    return dropped.reduce<Point>((left, fault) => space.without(left, fault), point);
  }

  /** A step of any size, from a hair to a third of the range, along some of the dimensions. */
  near(from: Point): Point {
    const { space } = this.hunt;
    const surely = Math.floor(this.draw() * from.length);
    return space.dimensions.map((dimension, i) => {
      const value = from[i];
      if (value === null || (i !== surely && this.draw() < 0.5)) return value;
      if (dimension.kind === 'seed') return space.fit(i, this.level(dimension, false));
      const range = dimension.high - dimension.low;
      const [least, most] =
        dimension.kind === 'time' ? [0.004, Math.max(0.004, Math.min(2, range / 3))] : [range / 100, range / 3];
      return space.fit(i, value + (this.draw() < 0.5 ? -least : least) * pow(most / least, this.draw()));
    });
  }

  private level({ kind, low, high, clean }: Dimension, harshest: boolean): number {
    if (kind !== 'level' || (!harshest && this.draw() < 0.7)) return lerp(low, high, this.draw());
    // Where the clean value lies inside the range, either end may be the bad one.
    return clean <= low || (clean < high && this.draw() < 0.5) ? high : low;
  }

  /** So that the fault begins just before the moment's command is sent, or is under way then. */
  private time(dimension: Dimension, levels: readonly number[], shared: number | null): number {
    const { space, shard } = this.hunt;
    const { low, high, key } = dimension;
    const timesS = this.hunt.moments
      .map((each) => (isOnWallClock(key) ? each.wallS : each.solverS))
      .filter((timeS) => timeS >= low && timeS <= high + 1);
    if (shared === null || timesS.length === 0)
      return lerp(low, high, ((this.explored * shard.count + shard.index) * GOLDEN + uniform(this.stream, -1)) % 1);

    // Two in three go down the list in turn, and the rest return to its head. Several faults mostly strike together.
    const turn = (shared - Math.floor(shared / 3)) * shard.count + shard.index - 1;
    const inTurn =
      shared % 3 < 2 && (dimension === space.dimensions.find(({ kind }) => kind === 'time') || this.draw() < 0.7);
    const timeS =
      timesS[
        inTurn ? turn % timesS.length : Math.floor(Math.min(timesS.length, 8) * this.draw() * this.draw() * this.draw())
      ];
    const lengthS = (levels[space.lengthOf(dimension)] ?? 100) / 1000;
    const how = this.draw();
    const delayS = space.scenario.link.delayMs / 1000;
    if (how < 0.55) return timeS - delayS - lerp(0.005, 0.04, this.draw());
    return how < 0.85 ? timeS - delayS - lengthS * this.draw() : timeS + lerp(-1, 1, this.draw());
  }

  private draw(): number {
    return uniform(this.stream, this.draws++);
  }
}
