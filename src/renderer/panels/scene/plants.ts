import * as THREE from 'three';
import { uniform } from '../../../core/math/random.ts';
import type { Span } from '../../../core/world/outline.ts';
import { EASTWARD, fromRows, toRows, type RowLine } from '../../../core/world/plot.ts';
import type { Crop } from '../../../core/world/surface-map.ts';
import type { World } from '../../../core/world/world.ts';
import { cropColor } from '../../ground/palette.ts';
import { linearColor } from './ground-material.ts';
import { MARKS_GLSL, type MarksTexture } from './marks-texture.ts';

interface Habit {
  readonly leaves: number;
  readonly segments: number;
  readonly reachM: number;
  readonly leafWidthM: number;
  /** How far up the plant its highest leaf begins. Above zero, it has a stalk. */
  readonly stalkShare: number;
  /** How far a leaf's tip falls back, from 0 for a straight blade. */
  readonly droop: number;
  /** Between plants in a row. */
  readonly gapM: number;
}

const ROSETTE: Habit = {
  leaves: 10,
  segments: 3,
  reachM: 0.27,
  leafWidthM: 0.2,
  stalkShare: 0,
  droop: 0.5,
  gapM: 0.42,
};
const HABITS: Partial<Record<string, Habit>> = {
  beans: { leaves: 11, segments: 3, reachM: 0.33, leafWidthM: 0.14, stalkShare: 0.5, droop: 0.7, gapM: 0.34 },
  maize: { leaves: 7, segments: 3, reachM: 0.42, leafWidthM: 0.085, stalkShare: 0.75, droop: 0.75, gapM: 0.33 },
  wheat: { leaves: 6, segments: 2, reachM: 0.2, leafWidthM: 0.035, stalkShare: 0, droop: 0.1, gapM: 0.25 },
};

const MAX_TRIANGLES = 400_000;
/** The plants are set out again when the vehicle has moved this far. */
const JUMP_M = 4;

/** Reused for each of the thousands of plants. */
const [matrix, size] = [new THREE.Matrix4(), new THREE.Vector3()];

function plantGeometry(
  heightM: number,
  { leaves, segments, reachM, leafWidthM, stalkShare, droop }: Habit,
): THREE.BufferGeometry {
  const [positions, normals, shades, triangles]: number[][] = [[], [], [], []];
  const addLeaf = (turnRad: number, baseM: number, riseM: number, outM: number, widthM: number, fall: number): void => {
    const [east, north] = [Math.cos(turnRad), Math.sin(turnRad)];
    for (let i = 0; i <= segments; i++) {
      const t = i / segments;
      const zM = baseM + riseM * ((1 + 2 * fall) * t - 2 * fall * t * t);
      const halfM = (widthM / 2) * Math.sin(Math.PI * (0.12 + 0.8 * t));
      for (const side of [halfM, -halfM]) {
        positions.push(east * outM * t - north * side, north * outM * t + east * side, zM);
        normals.push(0.45 * east, 0.45 * north, 0.89);
        shades.push(...new Array<number>(3).fill(0.35 + (0.75 * zM) / heightM));
      }
      const at = positions.length / 3 - 1;
      if (i > 0) triangles.push(at - 3, at - 2, at, at - 3, at, at - 1);
    }
  };
  for (let leaf = 0; leaf < leaves; leaf++) {
    const share = (leaf + 1) / leaves;
    const riseM = heightM * (1 - stalkShare) * (0.6 + 0.4 * share);
    // The golden angle, as leaves are set on a real stem.
    addLeaf(2.4 * leaf, heightM * stalkShare * share, riseM, reachM * (1.1 - 0.6 * share), leafWidthM, droop);
  }
  if (stalkShare > 0) addLeaf(0, 0, heightM, 0, 0.035, 0);
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute('normal', new THREE.Float32BufferAttribute(normals, 3))
    .setAttribute('color', new THREE.Float32BufferAttribute(shades, 3))
    .setIndex(triangles);
}

/** Flattens and withers a crushed plant, and shrinks distant ones away so that none appears suddenly. */
const GROWTH = /* glsl */ `
  #include <begin_vertex>
  vec2 root = (modelMatrix * instanceMatrix[3]).xy;
  float crushed = smoothstep(0.25, 0.6, marksAt(root).g);
  transformed = mix(transformed, vec3(transformed.xy + vec2(0.7 * transformed.z, 0.0), 0.03 + 0.09 * transformed.z), crushed);
  transformed *= 1.0 - smoothstep(0.6 * reach, reach, distance(root, focus.xy));
  vColor.rgb = mix(vColor.rgb, vec3(0.55, 0.44, 0.18) * (0.3 + color.r), 0.7 * crushed);
`;

/** Where one field's crop stands. */
interface Bed {
  readonly crop: Crop;
  readonly rows: RowLine;
  /** The stretches of a row that are planted. */
  readonly spans: (leftM: number) => readonly Span[];
}

/** The beds of each crop. They share one mesh, since each mesh has buffers for all that can be in view. */
export function bedsOf({ map, plots }: World): Bed[][] {
  const ofFields = map.fields.map(({ crop, bounds }) => {
    const { westM = -Infinity, eastM = Infinity, southM = -Infinity, northM = Infinity } = bounds ?? {};
    const spans = (yM: number): Span[] => (yM >= southM && yM < northM ? [[westM, eastM]] : []);
    return { crop, rows: EASTWARD, spans };
  });
  const ofPlots = plots.map(({ plan, inRows }) => ({
    ...plan,
    spans: (leftM: number) => inRows.spans(leftM, plan.headlandM),
  }));
  const beds = [...ofFields, ...ofPlots].flatMap(({ crop, rows, spans }) => (crop ? { crop, rows, spans } : []));
  return [...Map.groupBy(beds, ({ crop }) => JSON.stringify(crop)).values()];
}

/** The plants of one crop that are near the vehicle. Farther off, the ground's own colour stands in for them. */
export class Plants extends THREE.InstancedMesh<THREE.BufferGeometry, THREE.MeshLambertMaterial> {
  readonly #world: World;
  readonly #crop: Crop;
  readonly #beds: readonly Bed[];
  readonly #gapM: number;
  readonly #radiusM: number;
  readonly #focus = new THREE.Vector3();

  constructor(world: World, beds: readonly Bed[], marks: MarksTexture) {
    const [{ crop }] = beds;
    const habit = HABITS[crop.name] ?? ROSETTE;
    const geometry = plantGeometry(crop.heightM, habit);
    const capacity = Math.floor(MAX_TRIANGLES / (geometry.index!.count / 3));
    super(geometry, new THREE.MeshLambertMaterial({ vertexColors: true, side: THREE.DoubleSide }), capacity);
    this.#world = world;
    this.#crop = crop;
    this.#beds = beds;
    this.#gapM = habit.gapM;
    this.#radiusM = 0.98 * Math.sqrt((capacity * habit.gapM * crop.rowSpacingM) / Math.PI);
    this.position.setScalar(Infinity);
    this.frustumCulled = false;
    this.receiveShadow = true;
    this.setColorAt(0, new THREE.Color());
    this.material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, marks.uniforms, {
        focus: { value: this.#focus },
        reach: { value: this.#radiusM - JUMP_M },
      });
      shader.vertexShader = `uniform vec3 focus; uniform float reach; ${MARKS_GLSL}\n${shader.vertexShader}`.replace(
        '#include <begin_vertex>',
        GROWTH,
      );
      // A leaf lets light through, so its underside is lit like its top.
      shader.fragmentShader = shader.fragmentShader.replace(
        '#include <normal_fragment_maps>',
        'normal = normalize(vNormal);',
      );
    };
  }

  update(focus: THREE.Vector3): void {
    this.#focus.copy(focus);
    if (focus.distanceTo(this.position) < JUMP_M) return;
    this.position.copy(focus);
    this.count = 0;
    for (const bed of this.#beds) this.#setOut(bed, focus);
    // A field with no plant nearby then needs neither its shader nor its buffers.
    this.visible = this.count > 0;
    this.instanceMatrix.needsUpdate = this.instanceColor!.needsUpdate = true;
  }

  #setOut({ rows, spans }: Bed, focus: THREE.Vector3): void {
    const { xM, yM } = toRows(rows, { xM: focus.x, yM: focus.y });
    const { rowSpacingM } = this.#crop;
    for (let row = Math.ceil((yM - this.#radiusM) / rowSpacingM); row * rowSpacingM < yM + this.#radiusM; row++) {
      const halfM = Math.sqrt(this.#radiusM ** 2 - (row * rowSpacingM - yM) ** 2);
      for (const [fromM, toM] of spans(row * rowSpacingM)) {
        const last = Math.min(xM + halfM, toM) / this.#gapM;
        for (let i = Math.ceil(Math.max(xM - halfM, fromM) / this.#gapM); i < last; i++) this.#plant(rows, row, i);
      }
    }
  }

  /** Each plant's looks follow from its place, so it is the same whenever it is set out. */
  #plant(rows: RowLine, row: number, index: number): void {
    const random = (trait: number): number => uniform(row * 7919 + trait, index);
    const alongM = (index + 0.5 * (random(0) - 0.5)) * this.#gapM;
    const leftM = row * this.#crop.rowSpacingM + 0.08 * (random(1) - 0.5);
    const { xM, yM } = fromRows(rows, { xM: alongM, yM: leftM });
    if (this.count === this.instanceMatrix.count || !this.#world.contains(xM, yM)) return;
    matrix.makeRotationZ(2 * Math.PI * random(2)).scale(size.setScalar(0.82 + 0.3 * random(3)));
    matrix.setPosition(xM - this.position.x, yM - this.position.y, this.#world.heightAt(xM, yM) - this.position.z);
    this.setMatrixAt(this.count, matrix);
    this.setColorAt(this.count++, linearColor(cropColor(this.#crop)).multiplyScalar(0.8 + 0.35 * random(4)));
  }
}
