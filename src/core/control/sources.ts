import type { ControllerKind } from '../scenario/traits.ts';
import { CyclicSource } from './cyclic.ts';
import { Pilot } from './pilot.ts';
import type { Source, SourceContext } from './source.ts';
import { TapedSource } from './taped.ts';

type SourceMaker = (context: SourceContext) => Source | null;

const builtIn: SourceMaker = (context) => new CyclicSource(context, new Pilot(context));
const program: SourceMaker = (context) => new CyclicSource(context, context.program!);
const taped: SourceMaker = (context) => new TapedSource(context);

/** The keyboard sends no commands: it is a driver at the wheel, and its moves are the run's inputs. */
export const SOURCES: Readonly<Record<ControllerKind, SourceMaker>> = {
  cruise: builtIn,
  path: builtIn,
  script: builtIn,
  log: taped,
  bridge: taped,
  program,
  rclpy: program,
  manual: () => null,
};
