import * as THREE from 'three';

/** Noon for the light theme, and evening for the dark. */
const HOURS = {
  light: { zenith: '#4f8fd8', horizon: '#d5e3ee', sun: '#fff4e0', sunlight: 2.4, skylight: 2.4, sunHeight: 1 },
  dark: { zenith: '#1d3157', horizon: '#7b86a0', sun: '#ffe4c6', sunlight: 2.2, skylight: 1.7, sunHeight: 0.55 },
};

/** Only the vehicle casts a shadow, and in the evening it reaches this far. */
const SHADOW_REACH_M = 6.5;
const SHADOW_TEXELS = 768;
const DOME_RADIUS_M = 100;

/** The dome and every glossy material share these, so all follow the theme. */
const SKY_UNIFORMS = { zenith: { value: new THREE.Color() }, horizon: { value: new THREE.Color() } };

/** Declares `skyAt`: the colour at a height from 0 on the horizon to 1 at the zenith. */
const SKY_GLSL = /* glsl */ `
  uniform vec3 zenith, horizon;
  vec3 skyAt(float height) {
    return mix(zenith, horizon, exp(-5.0 * max(height, 0.0)));
  }
`;

/** Below the horizon lies the darker ground, and roughness blurs the line between them. */
const REFLECTION = /* glsl */ `
  float mirrored = (vec4(reflect(-geometryViewDir, geometryNormal), 0.0) * viewMatrix).z;
  float blur = 0.05 + material.roughness;
  radiance += skyAt(mirrored) * mix(0.25, 0.9, smoothstep(-blur, blur, mirrored));
`;

/** A material that reflects the sky by formula. An environment map would take seconds to prepare without a GPU. */
export class Glossy extends THREE.MeshStandardMaterial {
  override onBeforeCompile(shader: THREE.WebGLProgramParametersWithUniforms): void {
    Object.assign(shader.uniforms, SKY_UNIFORMS);
    shader.fragmentShader = SKY_GLSL + shader.fragmentShader.replace('#include <lights_fragment_maps>', REFLECTION);
  }
}

function dome(): THREE.Mesh {
  const material = new THREE.ShaderMaterial({
    uniforms: SKY_UNIFORMS,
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
      ${SKY_GLSL}
      varying vec3 towards;
      void main() {
        gl_FragColor = vec4(skyAt(normalize(towards).z), 1.0);
        #include <colorspace_fragment>
      }`,
  });
  return Object.assign(new THREE.Mesh(new THREE.SphereGeometry(DOME_RADIUS_M, 16, 12), material), { renderOrder: -1 });
}

/** The backdrop, the haze and the light. The sun's shadows follow the vehicle. */
export class Sky extends THREE.Group {
  readonly fog = new THREE.FogExp2('white');
  readonly #dome = dome();
  readonly #sun = new THREE.DirectionalLight();
  readonly #skylight = new THREE.HemisphereLight('#e4ecfa', '#a8987e');

  constructor() {
    super();
    this.#skylight.position.set(0, 0, 1);
    this.#sun.castShadow = true;
    const reach = { left: -SHADOW_REACH_M, right: SHADOW_REACH_M, top: SHADOW_REACH_M, bottom: -SHADOW_REACH_M };
    Object.assign(this.#sun.shadow.camera, reach, { near: 1, far: 80 });
    Object.assign(this.#sun.shadow, {
      radius: 2.5,
      normalBias: 0.03,
      mapSize: new THREE.Vector2(SHADOW_TEXELS, SHADOW_TEXELS),
    });
    this.add(this.#dome, this.#sun, this.#sun.target, this.#skylight);
  }

  update(theme: keyof typeof HOURS, focus: THREE.Vector3, camera: THREE.Camera): void {
    const hour = HOURS[theme];
    SKY_UNIFORMS.zenith.value.set(hour.zenith);
    SKY_UNIFORMS.horizon.value.set(hour.horizon);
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
