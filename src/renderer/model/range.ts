/** The arithmetic of the visible range. */

/** Steps, with both ends included. */
export interface StepRange {
  readonly from: number;
  readonly to: number;
}

export const MIN_SPAN_STEPS = 12;

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

export function rangeBetween(a: number, b: number): StepRange {
  return { from: Math.min(a, b), to: Math.max(a, b) };
}

/** The range of `span` steps that begins as near to `from` as fits within 0 to `extent`. */
export function placeRange(from: number, span: number, extent: number): StepRange {
  const width = clamp(Math.round(span), MIN_SPAN_STEPS, extent);
  const start = clamp(Math.round(from), 0, extent - width);
  return { from: start, to: start + width };
}

/** Scales the span by `factor`, and keeps `anchor` where it is on the screen. */
export function zoomRange({ from, to }: StepRange, factor: number, anchor: number, extent: number): StepRange {
  const scaled = (to - from) * factor;
  // Rounding away from the old span lets a gentle wheel move a narrow range.
  const span = Math.max(MIN_SPAN_STEPS, factor > 1 ? Math.ceil(scaled) : Math.floor(scaled));
  return placeRange(anchor - ((anchor - from) * span) / (to - from), span, extent);
}

/** The range slid just far enough to hold `step` clear of its ends, or centred on it after a jump. */
export function revealStep(range: StepRange, step: number, extent: number): StepRange {
  const span = range.to - range.from;
  const margin = span / 20;
  if (step >= range.from + margin && step <= range.to - margin) return range;
  const jumped = step < range.from - span / 2 || step > range.to + span / 2;
  const from = jumped ? step - span / 2 : clamp(range.from, step + margin - span, step - margin);
  return placeRange(from, span, extent);
}
