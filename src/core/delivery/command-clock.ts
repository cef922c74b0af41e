/** The time of a command that applies at the next step, whenever that is. */
export const APPLY_AT_NEXT_STEP = -Infinity;

/**
 * Maps the wall time at which a command arrived to the solver time at which it applies. The wall time since the
 * previous read is stretched over the solver time that this frame advances, so a long frame's steps see its commands
 * in the order and at the spacing they came.
 */
export class CommandClock {
  /** NaN until there has been a read. */
  private previousWallS = NaN;
  private wallS = NaN;
  private simS = 0;
  private frameSimS = 0;
  private nextStep = false;

  /**
   * Opens a read. `simS` is all the time handed to the solver so far, and `frameSimS` what this frame adds: 0 while
   * paused. With `nextStep`, as in lockstep, arrival times are ignored.
   */
  beginRead(wallS: number, simS: number, frameSimS: number, nextStep = false): void {
    this.previousWallS = this.wallS;
    this.wallS = wallS;
    this.simS = simS;
    this.frameSimS = frameSimS;
    this.nextStep = nextStep;
  }

  applyAt(arrivalWallS: number): number {
    const intervalS = this.wallS - this.previousWallS;
    // The plus tells the engine that the constant is a number. Otherwise it boxes the other result too.
    if (this.nextStep || !(intervalS > 0)) return +APPLY_AT_NEXT_STEP;
    const share = (arrivalWallS - this.previousWallS) / intervalS;
    return this.simS + this.frameSimS * Math.min(Math.max(share, 0), 1);
  }

  /** Forgets the previous read. */
  reset(): void {
    this.previousWallS = this.wallS = NaN;
  }
}
