import * as THREE from 'three';
import type { Marks } from '../../ground/marks.ts';
import type { Ground } from '../../ground/use-ground.ts';
import type { SceneState } from '../../model/scene.ts';
import { resolveColor } from '../../theme/theme.ts';
import type { Size } from '../../ui/index.ts';
import { Contacts } from './contacts.ts';
import { Landscape } from './landscape.ts';
import type { Placed } from './poses.ts';
import { dimensionsOf, Ranger } from './ranger.ts';
import { discard } from './shapes.ts';
import { Sky } from './sky.ts';

/** All that one picture depends on. */
interface Shot {
  readonly size: Size;
  readonly theme: 'light' | 'dark';
  readonly look: SceneState;
  readonly ground: Ground;
  readonly marks: Marks;
  /** The camera is on the first. */
  readonly vehicles: readonly Placed[];
}

/** The camera looks at this height on the middle of the vehicle, and stays this far above the ground. */
const EYE_HEIGHT_M = 0.85;
const MAX_PIXEL_RATIO = 2;

/** Draws shots on a canvas. It keeps what it built for the last one, and never draws unasked. */
export class Stage {
  readonly #renderer: THREE.WebGLRenderer;
  readonly #scene = new THREE.Scene();
  readonly #camera = new THREE.PerspectiveCamera(36);
  readonly #sky = new Sky();
  readonly #contacts = new Contacts();
  /** The solid one, then the ghosts. */
  readonly #rangers: Ranger[] = [];
  #dimensions = '';
  #landscape: Landscape | undefined;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, context });
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#scene.add(this.#sky, this.#contacts);
    this.#scene.fog = this.#sky.fog;
    this.#camera.up.set(0, 0, 1);
  }

  draw(shot: Shot): void {
    const { size, theme, look, ground, marks, vehicles } = shot;
    const [ranger] = this.#placeRangers(shot);
    const focus = ranger.localToWorld(new THREE.Vector3(ground.vehicle.chassis.wheelbaseM / 2, 0, EYE_HEIGHT_M));
    this.#aim(shot, focus);
    this.#sky.update(theme, focus, this.#camera);

    if (this.#landscape?.world !== ground.world) {
      this.#landscape?.dispose();
      this.#scene.add((this.#landscape = new Landscape(ground.world)));
    }
    this.#landscape.update(focus, ground.scenario.world, marks);
    this.#contacts.update(ground.world, ground.vehicle, ranger, vehicles[0].pose);
    this.#contacts.forces.visible = look.forces;
    this.#contacts.rays.visible = look.rays;

    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const pixels = new THREE.Vector2(size.width, size.height).multiplyScalar(ratio).floor();
    if (!this.#renderer.getSize(new THREE.Vector2()).equals(pixels)) this.#renderer.setSize(pixels.x, pixels.y, false);
    this.#renderer.render(this.#scene, this.#camera);
  }

  dispose(): void {
    this.#landscape?.dispose();
    this.#sky.dispose();
    discard(this.#scene);
    this.#renderer.dispose();
    // A page may hold only a few contexts, and a dropped one lingers until it is collected.
    this.#renderer.forceContextLoss();
  }

  /** Every vehicle is drawn with the active run's dimensions. The models pass from run to run, and are repainted. */
  #placeRangers({ ground, vehicles }: Shot): Ranger[] {
    const dimensions = dimensionsOf(ground.vehicle);
    this.#rangers.splice(dimensions === this.#dimensions ? vehicles.length : 0).forEach(discard);
    this.#dimensions = dimensions;
    vehicles.forEach(({ run, pose }, i) => {
      const ranger = (this.#rangers[i] ??= new Ranger(ground.vehicle, i > 0));
      this.#scene.add(ranger);
      ranger.paint(resolveColor(run.color));
      ranger.pose(pose);
    });
    return this.#rangers;
  }

  #aim({ size, look, ground: { world }, vehicles }: Shot, focus: THREE.Vector3): void {
    const { azimuthRad, elevationRad, distanceM } = look;
    const bearingRad = azimuthRad + (look.camera === 'chase' ? vehicles[0].pose.yawRad : 0);
    const eye = this.#camera.position.set(Math.cos(bearingRad), Math.sin(bearingRad), Math.tan(elevationRad));
    eye.setLength(distanceM).add(focus);
    eye.z = Math.max(eye.z, world.heightAt(eye.x, eye.y) + EYE_HEIGHT_M / 2);
    this.#camera.lookAt(focus);
    Object.assign(this.#camera, { aspect: size.width / size.height, near: Math.max(0.3, distanceM / 20), far: 5000 });
    this.#camera.updateProjectionMatrix();
  }
}
