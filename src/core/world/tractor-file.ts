/** A user's tractor.json. It need hold only what differs from the built-in one. */
import { z } from 'zod';

const between = (min: number, max: number): z.ZodNumber => z.number().min(min).max(max);
const name = z
  .string()
  .regex(/^\p{L}[\p{L}\p{M}\d_ -]{0,39}$/u, { error: 'Use up to 40 letters, digits, spaces and hyphens.' });
/** With the built-in ones, they must fit the 3D view's table. */
const MAX_OF_A_KIND = 32;

export const templateEntry = z.strictObject({
  friction: between(0.02, 2),
  wet_friction: between(0.02, 2),
  sliding_share: between(0.1, 1),
  rolling: between(0, 0.5),
  soaks: z.boolean(),
});

export const soilEntry = z.strictObject({
  name,
  saturation: between(0.02, 1),
  field_capacity: between(0.01, 1),
  wilting: between(0.005, 1),
  dry_density_g_cm3: between(0.1, 3),
  unified_class: name,
  dry_limit_kpa: between(20, 20_000),
  pass_exponent: between(1, 10),
});

function some<Value extends z.ZodType>(value: Value): z.ZodRecord<typeof name, Value> {
  const error = `Give at most ${MAX_OF_A_KIND}.`;
  return z.record(name, value).refine((entries) => Object.keys(entries).length <= MAX_OF_A_KIND, { error });
}

export const tractorFile = z
  .strictObject({
    sources: z.record(z.string(), z.string().max(2000)),
    templates: some(templateEntry.partial()),
    cone_index: z
      .strictObject({
        tilled_share: between(0.05, 1),
        remoulded_share: between(0.05, 1),
        fits: some(z.strictObject({ c1: between(0, 20), c2: between(-5, 0) })),
      })
      .partial(),
    soils: z.array(soilEntry.partial().required({ name: true })).max(MAX_OF_A_KIND),
    ground: z
      .strictObject({
        peak_traction: between(0.1, 2),
        a: between(0.01, 1),
        m: between(1, 30),
        r0: between(0, 0.3),
        q: between(0, 5),
      })
      .partial(),
    water_drag: z
      .strictObject({ density_kg_m3: between(0, 3000), tyre_cd: between(0, 5), body_cd: between(0, 5) })
      .partial(),
  })
  .partial();

export type TractorFile = z.output<typeof tractorFile>;
