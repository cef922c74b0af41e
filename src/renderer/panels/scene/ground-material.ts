/** Paints the terrain from the surface map. All its detail comes from one small noise texture, so there are no images to ship. */
import * as THREE from 'three';
import { uniform } from '../../../core/math/random.ts';
import { EASTWARD } from '../../../core/world/plot.ts';
import type { World } from '../../../core/world/world.ts';
import { cropColor, surfaceColor, type Rgb } from '../../ground/palette.ts';
import { cellsOf } from './cells.ts';
import { MARKS_GLSL, type MarksTexture } from './marks-texture.ts';

const NOISE_TEXELS = 256;
const TEMPLATES = ['asphalt', 'gravel', 'grass', 'soil'];

export function linearColor([red, green, blue]: Rgb): THREE.Color {
  return new THREE.Color().setRGB(red / 255, green / 255, blue / 255, THREE.SRGBColorSpace);
}

const DECLARATIONS = /* glsl */ `
  uniform sampler2D noiseMap, cellMap;
  uniform vec2 mapSize;
  uniform vec4 surfaces[SURFACES];
  uniform vec3 cropColors[FIELDS];
  uniform vec2 cropRows[FIELDS];
  // Gives the distance to the left of a field's first row.
  uniform vec3 acrossRows[FIELDS];
  varying vec2 place;
  varying float damp;
  ${MARKS_GLSL}

  // From -0.5 to 0.5, with features about sizeM across. The turn hides the texture's own grid.
  vec4 noiseAt(float sizeM) {
    return texture2D(noiseMap, mat2(0.8, 0.6, -0.6, 0.8) * place / (sizeM * ${NOISE_TEXELS}.0)) - 0.5;
  }

  ivec2 cellAt(vec2 at) {
    return ivec2(texture2D(cellMap, at / mapSize + 0.5).rg * 255.0 + 0.5);
  }

  // Stripes centred on the multiples of spacing, which fade to their mean where they are too fine to see.
  float stripes(float at, float spacing, float width) {
    float blur = fwidth(at) + 0.01;
    float edge = abs(fract(at / spacing + 0.5) - 0.5) * spacing - width / 2.0;
    return mix(1.0 - smoothstep(-blur, blur, edge), width / spacing, smoothstep(0.1, 0.6, blur / spacing));
  }
`;

const COLOR = /* glsl */ `
  vec4 grain = noiseAt(0.022), clods = noiseAt(0.11), tufts = noiseAt(0.6), patches = noiseAt(7.0);
  ivec2 cell = cellAt(place + 0.7 * tufts.zw + 0.3 * clods.zw);
  vec3 ground = surfaces[cell.x].rgb;
  float kind = surfaces[cell.x].a;
  float grid = max(stripes(place.x, 5.0, 0.04), stripes(place.y, 5.0, 0.04));
  vec2 tilt = vec2(0.0);
  if (kind < 0.5) {
    ground *= 0.8 + 0.3 * grain.x + 0.06 * tufts.x + 0.12 * patches.x;
    ground = mix(ground, vec3(0.7), 0.4 * grid);
  } else if (kind < 1.5) {
    ground *= 0.82 + 0.75 * grain.x + 0.25 * clods.x + 0.12 * tufts.x + 0.16 * patches.x;
    tilt = 0.5 * grain.yz;
  } else if (kind < 2.5) {
    ground *= 0.8 + 0.6 * grain.x + 0.35 * clods.x + 0.22 * tufts.x;
    ground *= 1.0 + vec3(0.55, 0.22, 0.1) * (patches.x + 0.5 * tufts.y);
    tilt = 0.3 * clods.yz;
  } else {
    ground *= (1.0 + 0.35 * grain.x + 0.28 * clods.x + 0.14 * tufts.x + 0.2 * patches.x) * (1.25 - 0.6 * damp);
    tilt = 0.55 * clods.yz + 0.3 * grain.yz;
    tilt.y += 0.16 * sin(place.y * 15.0 + 3.0 * tufts.y) * (1.0 - smoothstep(0.03, 0.15, fwidth(place.y)));
  }

  vec2 mark = marksAt(place + 0.05 * clods.zw);
  float rut = smoothstep(0.02, 0.12, mark.r);
  vec2 wall = vec2(marksAt(place + vec2(0.06, 0.0)).r, marksAt(place + vec2(0.0, 0.06)).r) - marksAt(place).r;
  ground *= 1.0 - rut * (0.36 + 0.5 * mark.r);
  tilt = tilt * (1.0 - 0.6 * rut) + 5.0 * wall;

  int field = cellAt(place).y;
  vec2 rows = cropRows[field];
  float planted = stripes(dot(acrossRows[field], vec3(place, 1.0)), max(rows.x, 0.1), rows.y);
  if (rows.x > 0.0) {
    // From afar the plants hide the soil between them, and nearby they are models that stand in their own shade.
    float far = smoothstep(8.0, 45.0, length(vViewPosition));
    planted = rows.y < rows.x ? mix(0.55 * planted, min(1.0, 1.5 * planted), far) : 0.9;
    vec3 crop = mix(0.3 * ground + 0.12 * cropColors[field], 0.9 * cropColors[field], far);
    crop *= 1.0 + 0.4 * tufts.x + 0.4 * clods.x + 0.25 * patches.y;
    ground = mix(ground, crop, planted * (1.0 - 0.5 * mark.g));
  }
  diffuseColor.rgb = ground;
`;

function noiseTexture(): THREE.DataTexture {
  const texels = new Uint8Array(4 * NOISE_TEXELS * NOISE_TEXELS).map((_, i) => 256 * uniform(1, i));
  return Object.assign(new THREE.DataTexture(texels, NOISE_TEXELS, NOISE_TEXELS), {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 4,
    needsUpdate: true,
  });
}

/** For a mesh with a `water` attribute: the soil water at each vertex. */
export function groundMaterial(world: World, marks: MarksTexture): THREE.Material {
  const { columns, rows, cellM, texels } = cellsOf(world);
  const plans = world.plots.map(({ plan }) => plan);
  const crops = [null, ...[...world.map.fields, ...plans].map(({ crop }) => crop)];
  const surfaces = world.surfaces.map((surface) => {
    const { r, g, b } = linearColor(surfaceColor(surface));
    return new THREE.Vector4(
      r,
      g,
      b,
      TEMPLATES.indexOf(TEMPLATES.find((name) => name === surface.template.name) ?? 'gravel'),
    );
  });
  const acrossRows = crops.map((_, field) => {
    const { xM, yM, dx, dy } = plans[field - 1]?.rows ?? EASTWARD;
    return new THREE.Vector3(-dy, dx, xM * dy - yM * dx);
  });
  const uniforms = {
    ...marks.uniforms,
    noiseMap: { value: noiseTexture() },
    cellMap: {
      value: Object.assign(new THREE.DataTexture(texels, columns, rows, THREE.RGFormat), { needsUpdate: true }),
    },
    mapSize: { value: new THREE.Vector2(columns * cellM, rows * cellM) },
    acrossRows: { value: acrossRows },
    surfaces: { value: surfaces },
    cropColors: { value: crops.map((crop) => (crop ? linearColor(cropColor(crop)) : new THREE.Color())) },
    cropRows: { value: crops.map((crop) => new THREE.Vector2(crop?.rowSpacingM, crop?.rowWidthM)) },
  };

  const material = new THREE.MeshLambertMaterial();
  material.defines = { FIELDS: crops.length, SURFACES: surfaces.length };
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader =
      `attribute float water; varying vec2 place; varying float damp;\n${shader.vertexShader}`.replace(
        '#include <begin_vertex>',
        '$&\nplace = (modelMatrix * vec4(position, 1.0)).xy; damp = water;',
      );
    shader.fragmentShader = shader.fragmentShader
      .replace('void main()', `${DECLARATIONS}\n$&`)
      .replace('#include <color_fragment>', COLOR)
      .replace('#include <normal_fragment_maps>', 'normal = normalize(normal + mat3(viewMatrix) * vec3(tilt, 0.0));');
  };
  material.addEventListener('dispose', () =>
    [uniforms.noiseMap, uniforms.cellMap].forEach(({ value }) => value.dispose()),
  );
  return material;
}
