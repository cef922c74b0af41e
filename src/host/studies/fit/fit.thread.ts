/** A worker of the fit's pool. It is given the drive once, and then only parameter values. */
import { Tinypool } from 'tinypool';
import type { Drive } from '../../../core/analysis/fit/drive.ts';
import { FitModel } from '../../../core/analysis/fit/model.ts';
import type { RunSetup } from '../../../core/run/setup.ts';

const { drive, setup } = Tinypool.workerData as { drive: Drive; setup: RunSetup };
const model = new FitModel(drive, setup);

export default function simulate(task: Parameters<FitModel['simulate']>): Float64Array[] {
  return model.simulate(...task);
}
