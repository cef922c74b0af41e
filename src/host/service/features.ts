import { chartFeature } from './charts.ts';
import { compareFeature } from './compare.ts';
import { dataFeature } from './data.ts';
import type { Feature, ServiceContext } from './feature.ts';
import { fileFeature } from './files.ts';
import { libraryFeature } from './library.ts';
import { logFeature } from './logs.ts';
import { programFeature } from './program.ts';
import { sessionFeature } from './session.ts';
import { worldFeature } from './world.ts';

export const FEATURES: readonly ((context: ServiceContext) => Feature)[] = [
  fileFeature,
  logFeature,
  sessionFeature,
  programFeature,
  libraryFeature,
  dataFeature,
  chartFeature,
  compareFeature,
  worldFeature,
];
