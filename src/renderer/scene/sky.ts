import * as THREE from 'three';
import { discard } from './shapes.ts';

/** Noon for the light theme, and evening for the dark. */
const HOURS = {
  light: { zenith: '#4f8fd8', horizon: '#d5e3ee', sun: '#fff4e0', sunlight: 2.4, skylight: 1.5, sunHeight: 1 },
  dark: { zenith: '#182744', horizon: '#6d7488', sun: '#ffd2a0', sunlight: 2.2, skylight: 1, sunHeight: 0.55 },
};

const SHADOW_REACH_M = 12;
const DOME_RADIUS_M = 100;

/** A gradient from the horizon to the zenith, for the backdrop and for what shines. */
function dome(zenith: THREE.Color, horizon: THREE.Color): THREE.Mesh {
  const material = new THREE.ShaderMaterial({
    uniforms: { zenith: { value: zenith }, horizon: { value: horizon } },
    side: THREE.BackSide,
    depthTest: false,
    depthWrite: false,
    vertexShader: /* glsl */ `
      varying vec3 towards;
      void main() {
        towards = position;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: /* glsl */ `
      uniform vec3 zenith, horizon;
      varying vec3 towards;
      void main() {
        gl_FragColor = vec4(mix(zenith, horizon, exp(-5.0 * max(normalize(towards).z, 0.0))), 1.0);
        #include <colorspace_fragment>
      }`,
  });
  return Object.assign(new THREE.Mesh(new THREE.SphereGeometry(DOME_RADIUS_M, 16, 12), material), { renderOrder: -1 });
}

/** The backdrop, the haze and the light. The sun's shadows follow the vehicle. */
export class Sky extends THREE.Group {
  readonly fog = new THREE.FogExp2('white', 0.0028);
  readonly #zenith = new THREE.Color();
  readonly #dome = dome(this.#zenith, this.fog.color);
  readonly #sun = new THREE.DirectionalLight();
  readonly #skylight = new THREE.HemisphereLight('#e4ecfa', '#a8987e');

  constructor() {
    super();
    this.#skylight.position.set(0, 0, 1);
    this.#sun.castShadow = true;
    const reach = { left: -SHADOW_REACH_M, right: SHADOW_REACH_M, top: SHADOW_REACH_M, bottom: -SHADOW_REACH_M };
    Object.assign(this.#sun.shadow.camera, reach, { near: 1, far: 80 });
    Object.assign(this.#sun.shadow, { radius: 2.5, normalBias: 0.03, mapSize: new THREE.Vector2(1536, 1536) });
    this.add(this.#dome, this.#sun, this.#sun.target, this.#skylight);
  }

  update(theme: keyof typeof HOURS, focus: THREE.Vector3, camera: THREE.Camera): void {
    const hour = HOURS[theme];
    this.#zenith.set(hour.zenith);
    this.fog.color.set(hour.horizon);
    // The haze thins as the camera draws back, so that the vehicle is never lost in it.
    this.fog.density = 1 / (360 + 3 * camera.position.distanceTo(focus));
    this.#dome.position.copy(camera.position);
    this.#skylight.intensity = hour.skylight;
    this.#sun.intensity = hour.sunlight;
    this.#sun.color.set(hour.sun);
    this.#sun.target.position.copy(focus);
    this.#sun.position.set(-0.55, -0.75, hour.sunHeight).setLength(40).add(focus);
  }

  override dispose(): void {
    this.#sun.dispose();
  }
}

/** The daytime sky, blurred for each roughness, for paint and water to reflect. */
export function reflections(renderer: THREE.WebGLRenderer): THREE.WebGLRenderTarget {
  const generator = new THREE.PMREMGenerator(renderer);
  const backdrop = dome(new THREE.Color(HOURS.light.zenith), new THREE.Color(HOURS.light.horizon));
  const target = generator.fromScene(new THREE.Scene().add(backdrop), 0, 1, 2 * DOME_RADIUS_M, { size: 32 });
  generator.dispose();
  discard(backdrop);
  return target;
}
