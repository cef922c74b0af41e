/** Every chart has the same gutters, in pixels, whatever its labels, so that one x is one step in all of them. */
export const PLOT_LEFT = 44;
export const PLOT_RIGHT = 14;

const TICK_SPACING_PX = 56;

export function xTickCount(chartWidth: number): number {
  return (chartWidth - PLOT_LEFT - PLOT_RIGHT) / TICK_SPACING_PX;
}
