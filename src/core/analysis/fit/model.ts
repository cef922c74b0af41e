/** The vehicle as a function: from some parameter values to what it would have done on each piece of a drive. */
import type { RunSetup } from '../../run/setup.ts';
import { numericOverrides } from '../../scenario/parse.ts';
import { worldOf } from '../../scenario/site.ts';
import { DRIVE_MODE_NAMES, GEAR_NAMES } from '../../vehicle/command.ts';
import { resolvePolarisParameters, type ParameterValues } from '../../vehicle/parameters.ts';
import { Polaris } from '../../vehicle/polaris.ts';
import { FarmState } from '../../world/farm-state.ts';
import type { World } from '../../world/world.ts';
import type { Drive, FitSignal, Piece } from './drive.ts';
import { createControls, hasActuators, READINGS, STAGES, valuesFor, type StageName } from './stages.ts';

/** Signals are compared as means over blocks about this long, which keeps what they say and makes the problem small. */
const BLOCK_S = 1 / 30;

/** One signal that one stage is scored on. */
export interface Output {
  readonly stage: StageName;
  readonly signal: FitSignal;
  /** The blocks of every piece, one piece after another. NaN where the piece or the block cannot be used. */
  readonly measured: Float64Array;
}

export class FitModel {
  readonly drive: Drive;
  readonly outputs: readonly Output[];
  readonly blockSteps: number;
  readonly blocksPerPiece: number;
  private readonly setup: RunSetup;
  private readonly world: World;

  /** The ground is level, whatever the setup's terrain. */
  constructor(drive: Drive, setup: RunSetup) {
    const { scenario } = setup;
    const [{ first, end }] = drive.pieces;
    this.drive = drive;
    this.setup = setup;
    this.world = worldOf(
      { scenario: { ...scenario, world: { ...scenario.world, terrain: 'flat', fields: [] } } },
      null,
    );
    this.blockSteps = Math.max(1, Math.round(BLOCK_S * drive.stepHz));
    this.blocksPerPiece = Math.floor((end - first) / this.blockSteps);
    this.outputs = (Object.keys(STAGES) as StageName[])
      .flatMap((stage) =>
        STAGES[stage].outputs.map((signal) => ({ stage, signal, measured: this.measure(stage, signal) })),
      )
      .filter(({ measured }) => measured.some((value, block) => !Number.isNaN(value) && !this.pieceOf(block).heldOut));
  }

  pieceOf(block: number): Piece {
    return this.drive.pieces[Math.floor(block / this.blocksPerPiece)];
  }

  /** The middle of a block. */
  timeS(block: number): number {
    const steps = (block % this.blocksPerPiece) * this.blockSteps + (this.blockSteps + 1) / 2;
    return (this.pieceOf(block).first + steps) / this.drive.stepHz;
  }

  /** For each of the stage's outputs, its blocks. Held-out pieces are left at zero unless `whole`. */
  simulate(stage: StageName, values: ParameterValues, whole: boolean): Float64Array[] {
    const { vehicle } = this.setup.scenario;
    const overrides = { ...numericOverrides(vehicle.overrides), ...valuesFor(stage, this.drive.columns, values) };
    const polaris = new Polaris(
      resolvePolarisParameters(this.setup.parameters, this.world, overrides, vehicle.occupants),
    );
    const outputs = this.outputs.filter((output) => output.stage === stage);
    const blocks = outputs.map(({ measured }) => new Float64Array(measured.length));
    const readings = outputs.map(({ signal }) => READINGS[signal]!);

    this.drive.pieces.forEach((piece, index) => {
      if ((piece.heldOut && !whole) || !this.isUsable(stage, piece)) return;
      this.play(polaris, stage, piece, (scored) => {
        const block = index * this.blocksPerPiece + Math.floor(scored / this.blockSteps);
        for (let i = 0; i < blocks.length; i++) blocks[i][block] += readings[i](polaris) / this.blockSteps;
      });
    });
    return blocks;
  }

  /** Restarts from the measured state, and calls `onScored` after each step that counts. */
  private play(polaris: Polaris, stage: StageName, piece: Piece, onScored: (scored: number) => void): void {
    const { drive, world } = this;
    const { columns, paceMps, stepHz } = drive;
    const { byWire, work } = STAGES[stage];
    const { vehicle, world: ground } = this.setup.scenario;
    const { start, first } = piece;
    const gear = columns.gear?.[start] || GEAR_NAMES.indexOf(vehicle.start.gear);
    const mode = columns.mode?.[start] || DRIVE_MODE_NAMES.indexOf(vehicle.start.driveMode);
    polaris.reset(world, 0, 0, 0, byWire ? 0 : paceMps[start] || 0, true, gear, mode, ground);
    polaris.state.dbw.steering.angleDeg = columns.steering?.[start] || 0;
    const farm = ground.marks && !byWire ? new FarmState(world) : null;

    const controls = createControls(polaris, drive, piece);
    for (let step = start + 1; step <= first + this.blocksPerPiece * this.blockSteps; step++) {
      work(controls, step);
      polaris.state.driveMode = columns.mode?.[step] || polaris.state.driveMode;
      polaris.step(1 / stepHz, controls.command, world, ground, farm);
      if (step > first) onScored(step - first - 1);
    }
  }

  private isUsable(stage: StageName, { start, end }: Piece): boolean {
    const { columns } = this.drive;
    const any = (signal: FitSignal, test: (value: number) => boolean): boolean | undefined =>
      columns[signal]?.subarray(start + 1, end + 1).some(test);
    const deaf = any('enabled', (enabled) => enabled === 0) || any('timedOut', (timedOut) => timedOut === 1);
    if (deaf && hasActuators(stage, columns)) return false;
    return STAGES[stage].inputs(columns).every((signal) => any(signal, Number.isNaN) === false);
  }

  private measure(stage: StageName, signal: FitSignal): Float64Array {
    const { blockSteps, blocksPerPiece, drive } = this;
    const column = drive.columns[signal];
    const blocks = new Float64Array(drive.pieces.length * blocksPerPiece).fill(NaN);
    drive.pieces.forEach((piece, index) => {
      if (!column || !this.isUsable(stage, piece)) return;
      for (let block = 0, step = piece.first + 1; block < blocksPerPiece; block++, step += blockSteps) {
        const sum = column.subarray(step, step + blockSteps).reduce((total, value) => total + value, 0);
        blocks[index * blocksPerPiece + block] = sum / blockSteps;
      }
    });
    return blocks;
  }
}
