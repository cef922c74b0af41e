import { describe, expect, it, vi } from 'vitest';
import { Runner, RunnerStateError } from './runner.ts';

/** A started Runner on a fake clock, past its first update. */
function rig(config = {}, scene = {}) {
  let nowS = 0;
  const steps = [];
  const runner = new Runner({ step: (info) => steps.push(info), ...scene }, config, () => nowS);
  runner.start();
  runner.update();
  const advance = (deltaS) => {
    nowS += deltaS;
    runner.update();
    return runner.statistics.simulationStepsThisUpdate;
  };
  return { runner, steps, advance };
}

describe('catch-up', () => {
  it('is capped, discards whole steps and keeps the fraction', () => {
    const { runner, advance } = rig({ timeStep: 1 / 64, maxCatchUpSteps: 4 });
    expect(advance(0.04)).toBe(2);
    expect(runner.accumulatedTime).toBeCloseTo(0.00875, 12);
    expect(advance(0.2)).toBe(4);
    expect(runner.statistics.discardedSimulationTime).toBeCloseTo(0.140625, 12);
    expect(runner.accumulatedTime).toBeCloseTo(0.005625, 12);
    expect(advance(0.012)).toBe(1);
    expect(runner.accumulatedTime).toBeCloseTo(0.002, 12);
    expect(runner.simulationTime).toBe(0.109375);
    expect(runner.statistics).toMatchObject({ discardedSimulationTime: 0, simulationStepCount: 7 });
  });

  it.each([
    [{ timeStep: 1 / 120, maxCatchUpSteps: 12 }, 0.254, 12, 0.15, 0.004],
    [{}, 0.51, 8, 0.366667, 0.01],
    [{ timeStep: 1 / 64 }, 1 / 64, 1, 0, 0],
  ])('with %o turns %d s into %d steps', (config, deltaS, steps, discardedS, keptS) => {
    const { runner, advance } = rig(config);
    expect(advance(deltaS)).toBe(steps);
    expect(runner.statistics.totalDiscardedSimulationTime).toBeCloseTo(discardedS, 6);
    expect(runner.accumulatedTime).toBeCloseTo(keptS, 9);
  });

  it('scales the steps but not the update', () => {
    const { runner, advance } = rig({ timeStep: 1 / 64, timeScale: 0.25 });
    const updates = [];
    runner.updateCallback = (_, info) => updates.push(info);
    expect(advance(0.125)).toBe(2);
    expect(updates).toEqual([{ updateIndex: 1, elapsedTime: 0.125, deltaTime: 0.125 }]);
  });

  it('keeps accumulated seconds when the step changes', () => {
    const { runner, steps, advance } = rig({ timeStep: 1 / 64 });
    advance(0.01);
    runner.timeStep = 1 / 128;
    expect(advance(0)).toBe(1);
    expect(runner.accumulatedTime).toBeCloseTo(0.0021875, 12);
    expect(steps).toEqual([{ stepIndex: 0, startTime: 0, endTime: 1 / 128, deltaTime: 1 / 128 }]);
  });

  it('ignores the delta after the first rendered frame', () => {
    const { advance } = rig({ timeStep: 1 / 64 }, { render() {} });
    expect([advance(5), advance(1 / 64)]).toEqual([0, 1]);
  });
});

describe('pausing', () => {
  it('runs requested steps past the cap, and drops the time spent paused', () => {
    const { runner, advance } = rig({ timeStep: 1 / 64, maxCatchUpSteps: 4 });
    runner.simulationPaused = true;
    for (let i = 0; i < 20; i++) runner.requestSimulationStep();
    expect(advance(0)).toBe(20);
    expect(runner.simulationTime).toBe(0.3125);
    runner.simulationPaused = false;
    expect(advance(5)).toBe(0);
    expect(runner.statistics.totalDiscardedSimulationTime).toBe(0);
    expect(advance(0.02)).toBe(1);
  });

  it('inside a step abandons the rest without discarding them', () => {
    const { runner, advance } = rig({ timeStep: 1 / 64 }, { step: () => (runner.simulationPaused = true) });
    expect(advance(1)).toBe(1);
    expect(runner.statistics.totalDiscardedSimulationTime).toBe(0);
  });

  it('leaves a request made during a step for the next update', () => {
    const { runner, advance } = rig({}, { step: () => runner.requestSimulationStep() });
    runner.simulationPaused = true;
    runner.requestSimulationStep();
    expect([advance(0), advance(0)]).toEqual([1, 1]);
  });

  it('abandons a batch on resuming, even when paused again at once', () => {
    const step = () => [false, true].forEach((paused) => (runner.simulationPaused = paused));
    const { runner, advance } = rig({}, { step });
    runner.simulationPaused = true;
    for (let i = 0; i < 3; i++) runner.requestSimulationStep();
    expect([advance(0), advance(0)]).toEqual([1, 0]);
  });

  it('lets the callback govern its own update', () => {
    const { runner, advance } = rig({ timeStep: 1 / 64 });
    runner.simulationPaused = true;
    runner.updateCallback = (self) => (self.simulationPaused = false);
    expect([advance(1), advance(1 / 64)]).toEqual([0, 1]);
  });
});

describe('reset', () => {
  it('keeps the settings and ignores the next delta', () => {
    const { runner, advance } = rig({ timeStep: 1 / 64, timeScale: 2 });
    advance(1);
    runner.resetSimulation();
    expect(runner.statistics).toMatchObject({ simulationTime: 0, totalDiscardedSimulationTime: 0 });
    expect([advance(1), advance(1 / 64)]).toEqual([0, 2]);
  });

  it('inside a step waits for its end', () => {
    const { runner, advance } = rig({ timeStep: 1 / 64 }, { step: () => runner.resetSimulation() });
    advance(1);
    expect([runner.simulationStepCount, runner.simulationTime]).toEqual([0, 0]);
  });
});

describe('states', () => {
  const idle = (config) => new Runner({ step() {} }, config, () => 0);

  it('start keeps what was set while idle', () => {
    const runner = idle();
    runner.timeScale = 3;
    runner.start();
    expect([runner.timeScale, runner.timeStep, runner.maxCatchUpSteps]).toEqual([3, 1 / 60, 8]);
  });

  it("needs only a scene, and then reads the platform's clock", () => {
    const now = vi.spyOn(performance, 'now').mockReturnValue(1000);
    const runner = new Runner({ step() {} });
    runner.start();
    runner.update();
    now.mockReturnValue(1055);
    runner.update();
    now.mockRestore();
    expect(runner.simulationStepCount).toBe(3);
  });

  it('refuses calls out of turn', () => {
    const runner = idle();
    expect(runner.update()).toBe(false);
    expect(() => runner.resetSimulation()).toThrow(RunnerStateError);
    expect(() => (runner.simulationPaused = true)).toThrow(RunnerStateError);
    runner.start();
    expect(() => runner.start()).toThrow(RunnerStateError);
    expect(() => runner.requestSimulationStep()).toThrow(RunnerStateError);
    runner.stop();
    runner.stop();
    expect([runner.state, runner.update()]).toEqual(['stopped', false]);
    expect(() => runner.start()).toThrow(RunnerStateError);
  });

  it.each([0, -1, NaN, Infinity])('refuses %d, and changes nothing', (value) => {
    for (const name of ['timeStep', 'timeScale', 'maxCatchUpSteps']) {
      const unstarted = idle({ [name]: value });
      expect(() => unstarted.start()).toThrow(RangeError);
      expect(unstarted.state).toBe('idle');
      const runner = idle({ [name]: 2 });
      expect(() => (runner[name] = value)).toThrow(RangeError);
      expect(runner[name]).toBe(2);
    }
  });

  it('calls the hooks in order, and after a stop only polls', () => {
    const calls = [];
    const hooks = ['pollEvents', 'updateInput', 'beforeStep', 'step', 'afterStep', 'render'];
    const { runner, advance } = rig(
      { timeStep: 1 },
      Object.fromEntries(hooks.map((name) => [name, () => calls.push(name)])),
    );
    advance(0);
    calls.length = 0;
    advance(1);
    runner.updateCallback = (self) => self.stop();
    advance(1);
    expect(calls).toEqual([...hooks, 'pollEvents', 'updateInput']);
  });
});
