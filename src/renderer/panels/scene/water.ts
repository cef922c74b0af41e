import * as THREE from 'three';
import type { Pond } from '../../../core/world/farm.ts';
import type { Conditions, World } from '../../../core/world/world.ts';
import { Glossy } from './sky.ts';

const SQUARES_ACROSS = 32;

/**
 * Clear at the shore, with ripples that break up the sky's reflection. They do not move, as nothing is drawn between
 * steps.
 */
const SURFACE = /* glsl */ `
  vec2 at = 3.0 * shallows.xy;
  at += 0.6 * sin(1.3 * at.yx) + 0.3 * sin(3.1 * at.yx + 1.0);
  vec2 ripple = vec2(sin(2.3 * at.x + at.y), sin(3.1 * at.y - 1.4 * at.x));
  normal = normalize(normal + mat3(viewMatrix) * vec3(0.03 * ripple, 0.0));
  diffuseColor.rgb *= 1.0 + 0.16 * ripple.x * ripple.y * (1.0 - smoothstep(0.2, 0.8, fwidth(at.x)));
  diffuseColor.a *= smoothstep(0.0, 0.05, shallows.z - 0.012 + 0.004 * ripple.x);
`;

class WaterMaterial extends Glossy {
  override onBeforeCompile(shader: THREE.WebGLProgramParametersWithUniforms): void {
    super.onBeforeCompile(shader);
    // The place on the sheet, and the depth of water there.
    const declaration = 'varying vec3 shallows;';
    shader.vertexShader = `attribute float bed; ${declaration}\n${shader.vertexShader}`.replace(
      '#include <begin_vertex>',
      '$&\nshallows = vec3(position.xy, modelMatrix[3].z - bed);',
    );
    shader.fragmentShader = `${declaration}\n${shader.fragmentShader}`.replace(
      '#include <normal_fragment_maps>',
      SURFACE,
    );
  }
}

/** The standing water in the farm's hollow: a level sheet, of which the ground hides all but the pond. */
export class Water extends THREE.Mesh {
  readonly #world: World;
  readonly #pond: Pond;

  constructor(world: World, pond: Pond) {
    const { xM, yM, radiusM } = pond;
    const sheet = new THREE.PlaneGeometry(radiusM, radiusM, SQUARES_ACROSS, SQUARES_ACROSS);
    const nodes = sheet.getAttribute('position');
    const bedM = Array.from({ length: nodes.count }, (_, i) => world.heightAt(xM + nodes.getX(i), yM + nodes.getY(i)));
    sheet.setAttribute('bed', new THREE.Float32BufferAttribute(bedM, 1));
    super(
      sheet,
      new WaterMaterial({ color: '#7fa2b4', roughness: 0.1, metalness: 0.8, transparent: true, opacity: 0.8 }),
    );
    this.#world = world;
    this.#pond = pond;
    this.position.set(xM, yM, 0);
    this.receiveShadow = true;
  }

  update(conditions: Conditions): void {
    this.position.z = this.#world.pondLevelM(this.#pond, conditions);
  }
}
