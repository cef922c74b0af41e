/** The scenario keys for the user's own ground: where it lies, its fields and its soils. */
import { z } from 'zod';
import { quantity } from './fields.ts';

/** Of all of a scenario's boundaries together. */
export const MAX_BOUNDARY_POINTS = 20_000;
export const MAX_FIELDS = 64;

export const east = quantity(-1e6, 1e6, 'm', 'East of the origin.');
export const north = quantity(-1e6, 1e6, 'm', 'North of the origin.');
const point = z.strictObject({ xM: east, yM: north });

export const shapeFile = z
  .string()
  .min(1)
  .max(2000)
  .describe('A GeoJSON, KML, KMZ, GPX or CSV file. End it with #NAME to take only the shape of that name.');

const field = z.strictObject({
  name: z.string().min(1).max(200).optional().describe("The shape's own name is used without it."),
  boundary: z
    .union([shapeFile, z.array(point).min(3).max(MAX_BOUNDARY_POINTS)], {
      error: 'Name a file, or list at least three corners like { "xM": 0, "yM": 0 }.',
    })
    .describe(
      'A file, in which each polygon is a field, or a list of corners. End a file with #NAME to take one shape.',
    ),
  abLine: z
    .union([shapeFile, z.array(point).length(2)], {
      error: 'Name a file, or list two points like { "xM": 0, "yM": 0 }.',
    })
    .optional()
    .describe('A file or two points. One row is centred on this line. Without it, rows run the long way of the field.'),
  soil: z.string().max(200).default('loam').describe('A soil class, or a firm surface.'),
  crop: z.enum(['none', 'maize', 'lettuce', 'beans', 'wheat']).default('none').describe('What grows in it.'),
  rowSpacingM: quantity(0.1, 20, 'm', "From one row to the next. The crop's own is used without it.").optional(),
  rowWidthM: quantity(0.0625, 20, 'm', "How wide a row of plants is. The crop's own is used without it.").optional(),
  cropHeightM: quantity(0.01, 10, 'm', "The crop's own is used without it.").optional(),
  headlandM: quantity(0, 200, 'm', 'The unplanted strip inside the boundary, in which passes turn.').default(0),
});
export type FieldSettings = z.output<typeof field>;

export const siteSettings = {
  origin: z
    .strictObject({
      latitudeDeg: z.number().min(-89).max(89).meta({
        description: 'North of the equator.',
        unit: 'deg',
        advice: 'Check that latitude and longitude are not swapped.',
      }),
      longitudeDeg: quantity(-180, 180, 'deg', 'East of Greenwich.'),
    })
    .optional()
    .describe("Where (0, 0) lies. Without it, that is the elevation file's middle, or else the first point of a file."),
  crs: z
    .string()
    .regex(/^EPSG:\d{4,6}$/i, { error: 'Give an EPSG code, such as "EPSG:32615".' })
    .optional()
    .describe('The system of boundary and route files that hold eastings and northings and do not name it.'),
  fields: z.array(field).max(MAX_FIELDS).default([]).describe('Your own fields. The ground between them is `surface`.'),
  soils: z.string().max(2000).optional().describe('A tractor.json that adds or changes soils and firm surfaces.'),
};
