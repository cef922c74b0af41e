/** Which parameters to fit, and what it takes to see each. */
import { InputError } from '../../errors.ts';
import { OVERRIDE_PREFIX } from '../../scenario/settings.ts';
import { checkOverrides, PARAMETERS, type Parameter } from '../../vehicle/parameters.ts';
import { parseInterval } from '../sweep-plan.ts';

export interface Unknown {
  /** As the user wrote it. */
  readonly key: string;
  readonly parameter: Parameter;
  readonly low: number;
  readonly high: number;
}

/** The mass is in neither: it trades against every force, and a weighbridge measures it better. */
export const PARAMETER_SETS = {
  steering: [
    'steering.ratio',
    'steering.offset_deg',
    'steering.lag_s',
    'steering.dead_time_s',
    'tyres.front_stiffness_share',
    'tyres.relaxation_length_m',
  ],
  speed: [
    'tyres.extra_rolling',
    'driveline.efficiency',
    'cvt.light_shift_rpm',
    'brakes.max_torque_nm',
    'brakes.lag_s',
    'brakes.dead_time_s',
  ],
} as const;

const MAX_UNKNOWNS = 30;

/** The first that matches a key. */
const MANOEUVRES: readonly (readonly [RegExp, string])[] = [
  [
    /^steering\.(lag|dead_time)/,
    'Step the steering command by 30° to 90°, with drive-by-wire engaged, and log the command and the report.',
  ],
  [
    /^(steering\.max_rate|dbw\.steering)/,
    'Step the steering command from lock to lock, and log the command and the report.',
  ],
  [
    /^(brakes|throttle)\.(lag|dead_time)|^dbw\.(brake|throttle)/,
    'Step the pedal commands, with drive-by-wire engaged, and log the commands and the reports.',
  ],
  [/^steering\./, 'Drive slow circles both ways, with a straight between, and log the yaw rate.'],
  [
    /^tyres\.extra_rolling|^chassis\.(drag|air)/,
    'Coast down from top speed to rest, on level ground, and log both pedals.',
  ],
  [/^suspension\.|roll_gyration|com_height/, 'Weave briskly, and log the roll angle.'],
  [
    /^tyres\.|gyration|wheelbase|com_behind/,
    'Weave at about 1 Hz at two speeds, one of them 6 m/s or more, and log the yaw rate.',
  ],
  [/^brakes\./, 'Stop several times, gently and hard, without locking the wheels, and log both pedals.'],
  [/mass_kg$/, 'Weigh it. A log cannot tell more mass from less force.'],
  [
    /^(engine|cvt|driveline|throttle)\./,
    'Pull away at light, half and full throttle, in each gear, and log both pedals and the engine speed.',
  ],
];

export function manoeuvreFor({ parameter }: Unknown): string {
  return (
    MANOEUVRES.find(([keys]) => keys.test(parameter.key))?.[1] ?? 'No stage of a fit depends on it. Set it by hand.'
  );
}

/** Each text is `KEY=LOW..HIGH`, a key alone for its whole range, or the name of a set. With none, it is every set. */
export function parseUnknowns(texts: readonly string[]): Unknown[] {
  const setOf = (text: string): readonly string[] =>
    Object.hasOwn(PARAMETER_SETS, text)
      ? PARAMETER_SETS[text as keyof typeof PARAMETER_SETS].map((key) => OVERRIDE_PREFIX + key)
      : [text];
  const all = (texts.length > 0 ? texts : Object.keys(PARAMETER_SETS)).flatMap(setOf).map(parseUnknown);
  // A later range wins, so that one member of a set can be narrowed.
  const unknowns = [...new Map(all.map((unknown) => [unknown.parameter, unknown])).values()];
  if (unknowns.length > MAX_UNKNOWNS)
    throw new InputError(`A fit takes at most ${MAX_UNKNOWNS} parameters. Choose fewer.`);
  return unknowns;
}

function parseUnknown(text: string): Unknown {
  const { key, ...range } = text.includes('=')
    ? parseInterval(text)
    : { key: text.trim(), low: undefined, high: undefined };
  const name = key.replace(/^(polaris|vehicle\.overrides)\./, '');
  const parameter = PARAMETERS.find((each) => each.key === name);
  const { low = parameter?.min ?? 0, high = parameter?.max ?? 0 } = range;
  const [problem] = [...checkOverrides({ [name]: low }), ...checkOverrides({ [name]: high })];
  if (!parameter)
    throw new InputError([
      { key, message: `A fit varies the vehicle alone, and ${problem.message} Fix anything else with --set.` },
    ]);
  if (problem) throw new InputError([{ key, message: problem.message }]);
  if (parameter.whole)
    throw new InputError([{ key, message: 'This is a count, which cannot be fitted. Give it with --set.' }]);
  return { key, parameter, low, high };
}
