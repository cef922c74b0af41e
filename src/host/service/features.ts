import type { Feature, ServiceContext } from './feature.ts';
import { fileFeature } from './files.ts';

// prettier-ignore
export const FEATURES: readonly ((context: ServiceContext) => Feature)[] = [
  fileFeature,
];
