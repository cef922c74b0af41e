import type { RunComparison } from '../../../protocol/compare.ts';

/** A comparison counts the baseline's steps. The cursor and the store count a run's own. */
export interface StepMap {
  toBaseline(runStep: number): number;
  toRun(baselineStep: number): number;
}

/** For one of the compared runs. The baseline itself maps step for step. */
export function stepMapOf(comparisons: readonly RunComparison[], runId: string | null): StepMap {
  const comparison = comparisons.find(({ run }) => run.id === runId);
  const { baselineStep, runStep } = comparison?.anchor ?? { baselineStep: 0, runStep: 0 };
  const ratio = comparison ? comparison.run.stepHz / comparison.baseline.stepHz : 1;
  return {
    toBaseline: (step) => baselineStep + (step - runStep) / ratio,
    toRun: (step) => Math.round(runStep + (step - baselineStep) * ratio),
  };
}
