import * as THREE from 'three';

const ALONG = new THREE.Vector3(0, 1, 0);

/** A cylinder between two points, or a cone that narrows towards the second. */
export class Rod extends THREE.Mesh {
  constructor(material: THREE.Material, radiusM: number, endRadiusM = radiusM) {
    super(new THREE.CylinderGeometry(endRadiusM, radiusM, 1, 12).translate(0, 0.5, 0), material);
  }

  span(from: THREE.Vector3, to: THREE.Vector3): void {
    const offset = to.clone().sub(from);
    this.visible = offset.lengthSq() > 0;
    this.position.copy(from);
    this.scale.y = offset.length();
    this.quaternion.setFromUnitVectors(ALONG, offset.normalize());
  }
}
