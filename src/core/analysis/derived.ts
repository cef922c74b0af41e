/** Derived signals: a measure's expressions, with functions that look back over the run. Their keys are "=" and the text. */
import { compileExpression, type Expression, type WithMemory } from '../kernel/expression.ts';
import { FUNCTIONS } from '../kernel/operations.ts';

export function isDerivedKey(key: string): boolean {
  return key.startsWith('=');
}

/** A signal as it is written inside an expression. */
export function operandOf(key: string): string {
  if (isDerivedKey(key)) return key.slice(1);
  return /^[a-z_]\w*(\.[a-z_]\w*|\[\d+\])*$/i.test(key) ? key : JSON.stringify(key);
}

/** Once bound, it must be given every row from step 0, in order. Throws an InputError that says what is wrong. */
export function compileDerived(key: string, stepHz: number): Expression {
  return compileExpression(key.slice(1), {
    ...FUNCTIONS,
    rate: rate(stepHz),
    integral: integral(stepHz),
    movingMean: movingMean(stepHz),
  });
}

/** The change over the last step, per second. */
function rate(stepHz: number): WithMemory {
  return {
    length: 1,
    begin() {
      let before = NaN;
      return (value) => {
        const change = value - before;
        before = value;
        return change * stepHz;
      };
    },
  };
}

/** Each sample stands for the step that led to it, so step 0 adds nothing. Nor does a step with no value. */
function integral(stepHz: number): WithMemory {
  return {
    length: 1,
    begin() {
      let [step, sum] = [0, 0];
      return (value) => {
        if (step++ > 0 && Number.isFinite(value)) sum += value / stepHz;
        return Number.isFinite(value) ? sum : NaN;
      };
    },
  };
}

/** Of the values in the last so many seconds. The first row that gives that length fixes it. */
function movingMean(stepHz: number): WithMemory {
  return {
    length: 2,
    begin() {
      const ring: number[] = [];
      let [size, place, sum, count] = [0, 0, 0, 0];
      const weigh = (value: number, sign: 1 | -1): void => {
        if (!Number.isFinite(value)) return;
        sum += sign * value;
        count += sign;
      };
      return (value, seconds) => {
        if (size === 0 && !(seconds > 0)) return NaN;
        size ||= Math.max(1, Math.round(seconds * stepHz));
        weigh(ring[place], -1);
        weigh((ring[place] = value), 1);
        if (++place === size) {
          // Adding up afresh on each lap keeps a huge value that has left from leaving its rounding behind.
          place = sum = count = 0;
          for (const kept of ring) weigh(kept, 1);
        }
        return count > 0 ? sum / count : NaN;
      };
    },
  };
}
