export { checkOverrides, readPolarisFile } from './parameters/read.ts';
export { loadPolarisParameters, resolvePolarisParameters } from './parameters/resolve.ts';
export {
  DEFAULT_PARAMETER_VALUES,
  defaultPolarisFile,
  PARAMETERS,
  type Parameter,
  type ParameterValues,
} from './parameters/table.ts';
export type { PolarisParameters } from './parameters/types.ts';
