/** Turns the passing of real time into fixed steps, with bounded catch-up. */

export interface SimulationConfig {
  /** Seconds. */
  timeStep: number;
  maxCatchUpSteps: number;
  timeScale: number;
}

export interface StepInfo {
  readonly stepIndex: number;
  readonly startTime: number;
  readonly endTime: number;
  readonly deltaTime: number;
}

/** Wall-clock seconds, which are never scaled, paused or reset. */
export interface UpdateInfo {
  readonly updateIndex: number;
  readonly elapsedTime: number;
  readonly deltaTime: number;
}

/** What a Runner drives. The hooks are called in the order written here. */
export interface Scene {
  pollEvents?(): void;
  updateInput?(): void;
  beforeStep?(info: StepInfo): void;
  step(info: StepInfo): void;
  afterStep?(info: StepInfo): void;
  render?(): void;
}

export interface UpdateStatistics {
  readonly simulationStepsThisUpdate: number;
  readonly discardedSimulationTime: number;
  readonly totalDiscardedSimulationTime: number;
  readonly simulationStepCount: number;
  readonly simulationTime: number;
}

export type RunnerState = 'idle' | 'running' | 'stopped';
export type UpdateCallback = (runner: Runner, info: UpdateInfo) => void;

/** A call that the Runner's state does not allow. A bad value throws a RangeError. Neither changes anything. */
export class RunnerStateError extends Error {
  override readonly name = 'RunnerStateError';
}

const DEFAULT_CONFIG: SimulationConfig = { timeStep: 1 / 60, maxCatchUpSteps: 8, timeScale: 1 };

/** The core's one look at a real clock. It decides when a Runner's steps are taken, and never what they give. */
function platformClockS(): number {
  return globalThis.performance.now() / 1000;
}

export class Runner {
  readonly scene: Scene;
  /** Called near the beginning of each update. What it changes governs that same update. */
  updateCallback: UpdateCallback | null | undefined = null;

  private readonly nowS: () => number;
  private readonly config: SimulationConfig;
  private lifecycle: RunnerState = 'idle';
  private paused = false;

  private startedS = 0;
  private updatedS = 0;
  private updates = 0;
  private ignoreDelta = false;
  private rendered = false;

  private time = 0;
  private steps = 0;
  private owedS = 0;
  private requestedSteps = 0;
  private stepsThisUpdate = 0;
  private discardedThisUpdateS = 0;
  private discardedS = 0;

  private stepping = false;
  private resetAfterStep = false;
  /** Set by whatever ends the present batch of steps early. */
  private interrupted = false;

  /** `nowS` is a monotonic clock, by default the platform's. The configuration is copied now and checked by `start`. */
  constructor(scene: Scene, config: Partial<SimulationConfig> = {}, nowS = platformClockS) {
    this.scene = scene;
    this.config = { ...DEFAULT_CONFIG, ...config };
    this.nowS = nowS;
  }

  get state(): RunnerState {
    return this.lifecycle;
  }

  get simulationTime(): number {
    return this.time;
  }

  get simulationStepCount(): number {
    return this.steps;
  }

  /** Scaled time that has passed but does not yet make up a step. */
  get accumulatedTime(): number {
    return this.owedS;
  }

  /** As of the latest update. */
  get statistics(): UpdateStatistics {
    return {
      simulationStepsThisUpdate: this.stepsThisUpdate,
      discardedSimulationTime: this.discardedThisUpdateS,
      totalDiscardedSimulationTime: this.discardedS,
      simulationStepCount: this.steps,
      simulationTime: this.time,
    };
  }

  get timeStep(): number {
    return this.config.timeStep;
  }

  set timeStep(value: number) {
    this.config.timeStep = positive('timeStep', value);
  }

  get maxCatchUpSteps(): number {
    return this.config.maxCatchUpSteps;
  }

  set maxCatchUpSteps(value: number) {
    this.config.maxCatchUpSteps = wholePositive('maxCatchUpSteps', value);
  }

  get timeScale(): number {
    return this.config.timeScale;
  }

  set timeScale(value: number) {
    this.config.timeScale = positive('timeScale', value);
  }

  get simulationPaused(): boolean {
    return this.paused;
  }

  set simulationPaused(paused: boolean) {
    this.expectState('running', 'pause or resume');
    if (paused === this.paused) return;
    this.paused = paused;
    this.interrupted = true;
    this.owedS = 0;
    this.requestedSteps = 0;
    this.ignoreDelta = !paused;
  }

  start(): void {
    this.expectState('idle', 'start');
    positive('timeStep', this.timeStep);
    wholePositive('maxCatchUpSteps', this.maxCatchUpSteps);
    positive('timeScale', this.timeScale);
    this.startedS = this.nowS();
    this.lifecycle = 'running';
  }

  stop(): void {
    this.lifecycle = 'stopped';
    this.interrupted = true;
    this.requestedSteps = 0;
  }

  /** Queues one step for the next update. Requested steps are neither scaled nor capped. */
  requestSimulationStep(): void {
    this.expectState('running', 'request a step');
    if (!this.paused) throw new RunnerStateError('Pause the simulation before requesting a step.');
    if (this.requestedSteps === Number.MAX_SAFE_INTEGER) throw new RangeError('Too many steps are requested.');
    this.requestedSteps++;
  }

  /** Returns to time zero and keeps the settings. Called inside a step, it waits for that step's end. */
  resetSimulation(): void {
    this.expectState('running', 'reset');
    this.interrupted = true;
    this.resetAfterStep = this.stepping;
    this.requestedSteps = 0;
    this.ignoreDelta = !this.paused;
    if (!this.stepping) this.rewind();
  }

  /** One pass of the host loop. Returns whether the Runner is still running. */
  update(): boolean {
    if (!this.running()) return false;
    const nowS = this.nowS();
    const deltaTime = this.updates === 0 ? 0 : Math.max(0, nowS - this.updatedS);
    this.updatedS = nowS;
    this.stepsThisUpdate = this.discardedThisUpdateS = 0;

    const updateIndex = this.updates++;
    this.updateCallback?.(this, { updateIndex, elapsedTime: nowS - this.startedS, deltaTime });
    this.scene.pollEvents?.();
    this.scene.updateInput?.();
    if (this.running()) this.simulate(deltaTime);
    if (this.running()) this.render();
    return this.running();
  }

  private simulate(deltaTime: number): void {
    const ignoreDelta = this.ignoreDelta;
    this.ignoreDelta = this.interrupted = false;
    if (this.paused) {
      // Requests made during these steps wait for the next update.
      let batch = this.requestedSteps;
      this.requestedSteps = 0;
      for (; batch > 0 && !this.interrupted; batch--) this.step();
    } else if (!ignoreDelta) {
      this.catchUp(deltaTime);
    }
  }

  private catchUp(deltaTime: number): void {
    this.owedS += deltaTime * this.timeScale;
    while (this.owedS >= this.timeStep && this.stepsThisUpdate < this.maxCatchUpSteps) {
      this.owedS -= this.timeStep;
      this.step();
      if (this.interrupted) return;
    }

    // Whole steps still owed are dropped, and the fraction is kept.
    const fractionS = this.owedS % this.timeStep;
    this.discardedThisUpdateS = this.owedS - fractionS;
    this.discardedS += this.discardedThisUpdateS;
    this.owedS = fractionS;
  }

  private step(): void {
    const deltaTime = this.timeStep;
    const info = { stepIndex: this.steps, startTime: this.time, endTime: this.time + deltaTime, deltaTime };
    this.stepping = true;
    try {
      this.scene.beforeStep?.(info);
      this.scene.step(info);
      this.scene.afterStep?.(info);
    } finally {
      this.stepping = false;
    }
    this.time = info.endTime;
    this.steps++;
    this.stepsThisUpdate++;
    if (this.resetAfterStep) this.rewind();
  }

  private render(): void {
    if (!this.scene.render) return;
    this.scene.render();
    // The first frame pays for start-up, which must not become a backlog.
    if (!this.rendered) this.rendered = this.ignoreDelta = true;
  }

  private rewind(): void {
    this.time = this.steps = this.owedS = this.discardedS = 0;
    this.resetAfterStep = false;
  }

  private running(): boolean {
    return this.lifecycle === 'running';
  }

  private expectState(state: RunnerState, action: string): void {
    if (this.lifecycle !== state) throw new RunnerStateError(`A Runner that is ${this.lifecycle} cannot ${action}.`);
  }
}

function positive(name: string, value: number): number {
  if (value > 0 && Number.isFinite(value)) return value;
  throw new RangeError(`${name} must be a finite number above 0, not ${value}.`);
}

function wholePositive(name: string, value: number): number {
  if (value > 0 && Number.isInteger(value)) return value;
  throw new RangeError(`${name} must be a whole number above 0, not ${value}.`);
}
