/** The same scene in two general physics engines: a 1000 kg ray-cast vehicle circling at 5 m/s on a height field. */
import RAPIER from '@dimforge/rapier3d-compat';
import initJolt from 'jolt-physics';

export const STEP_S = 1 / 120;
export const SPEED_MPS = 5;
export const ROAD_WHEEL_RAD = 0.12;
export const FIELD_NODES = 256;

/** Gentle swells on a grid of 1 m cells. */
export function fieldHeightM(column: number, row: number): number {
  return 0.3 * Math.sin(column / 9) * Math.cos(row / 11);
}

/** A vehicle in its own world, with a driver who holds the speed and the steering. */
export interface Contender {
  readonly name: string;
  drive(steps: number): void;
  speedMps(): number;
  groundedWheels(): number;
}

const WHEELS = [
  [0.67, 1.5],
  [-0.67, 1.5],
  [0.67, -1.5],
  [-0.67, -1.5],
] as const;
const RADIUS_M = 0.33;

function fieldHeights(): Float32Array {
  return Float32Array.from({ length: FIELD_NODES * FIELD_NODES }, (_, at) =>
    fieldHeightM(at % FIELD_NODES, Math.floor(at / FIELD_NODES)),
  );
}

export async function createRapier(): Promise<Contender> {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.timestep = STEP_S;
  const cells = FIELD_NODES - 1;
  world.createCollider(RAPIER.ColliderDesc.heightfield(cells, cells, fieldHeights(), { x: cells, y: 1, z: cells }));
  const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(0, 1.2, 0).setCanSleep(false));
  world.createCollider(RAPIER.ColliderDesc.cuboid(0.8, 0.25, 1.9).setMass(1000), body);

  const vehicle = world.createVehicleController(body);
  vehicle.setIndexForwardAxis = 2;
  WHEELS.forEach(([x, z], i) => {
    vehicle.addWheel({ x, y: -0.2, z }, { x: 0, y: -1, z: 0 }, { x: -1, y: 0, z: 0 }, 0.45, RADIUS_M);
    vehicle.setWheelSuspensionStiffness(i, 24);
    vehicle.setWheelSuspensionCompression(i, 2);
    vehicle.setWheelSuspensionRelaxation(i, 2);
    if (i < 2) vehicle.setWheelSteering(i, ROAD_WHEEL_RAD);
  });
  return {
    name: `Rapier ${RAPIER.version()}`,
    drive(steps) {
      for (let step = 0; step < steps; step++) {
        const forceN = 1000 * (SPEED_MPS - vehicle.currentVehicleSpeed());
        vehicle.setWheelEngineForce(2, forceN);
        vehicle.setWheelEngineForce(3, forceN);
        vehicle.updateVehicle(STEP_S);
        world.step();
      }
    },
    speedMps: () => vehicle.currentVehicleSpeed(),
    groundedWheels: () => WHEELS.filter((_, i) => vehicle.wheelIsInContact(i)).length,
  };
}

type Jolt = Awaited<ReturnType<typeof initJolt>>;
const [STILL, MOVING] = [0, 1];

function createJoltWorld(Jolt: Jolt): InstanceType<Jolt['JoltInterface']> {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STILL, MOVING);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STILL, MOVING]) layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  const settings = new Jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  const jolt = new Jolt.JoltInterface(settings);

  const field = new Jolt.HeightFieldShapeSettings();
  field.mOffset.Set(-FIELD_NODES / 2, 0, -FIELD_NODES / 2);
  field.mSampleCount = FIELD_NODES;
  for (const heightM of fieldHeights()) field.mHeightSamples.push_back(heightM);
  const ground = new Jolt.BodyCreationSettings(
    field.Create().Get(),
    new Jolt.RVec3(0, 0, 0),
    Jolt.Quat.prototype.sIdentity(),
    Jolt.EMotionType_Static,
    STILL,
  );
  ground.mFriction = 1;
  jolt.GetPhysicsSystem().GetBodyInterface().CreateAndAddBody(ground, Jolt.EActivation_DontActivate);
  return jolt;
}

function describeJoltVehicle(Jolt: Jolt): InstanceType<Jolt['VehicleConstraintSettings']> {
  const vehicle = new Jolt.VehicleConstraintSettings();
  WHEELS.forEach(([x, z], i) => {
    const wheel = new Jolt.WheelSettingsWV();
    wheel.mPosition = new Jolt.Vec3(x, -0.2, z);
    wheel.mRadius = RADIUS_M;
    wheel.mMaxSteerAngle = i < 2 ? ROAD_WHEEL_RAD : 0;
    vehicle.mWheels.push_back(wheel);
  });
  const controller = new Jolt.WheeledVehicleControllerSettings();
  const rearAxle = new Jolt.VehicleDifferentialSettings();
  rearAxle.mLeftWheel = 2;
  rearAxle.mRightWheel = 3;
  controller.mDifferentials.push_back(rearAxle);
  vehicle.mController = controller;
  return vehicle;
}

export async function createJolt(): Promise<Contender> {
  const Jolt = await initJolt();
  const jolt = createJoltWorld(Jolt);
  const system = jolt.GetPhysicsSystem();
  const shape = new Jolt.BoxShape(new Jolt.Vec3(0.8, 0.25, 1.9));
  const chassis = new Jolt.BodyCreationSettings(
    shape,
    new Jolt.RVec3(0, 1.2, 0),
    Jolt.Quat.prototype.sIdentity(),
    Jolt.EMotionType_Dynamic,
    MOVING,
  );
  chassis.mOverrideMassProperties = Jolt.EOverrideMassProperties_CalculateInertia;
  chassis.mMassPropertiesOverride.mMass = 1000;
  chassis.mAllowSleeping = false;
  const body = system.GetBodyInterface().CreateBody(chassis);
  system.GetBodyInterface().AddBody(body.GetID(), Jolt.EActivation_Activate);

  const vehicle = new Jolt.VehicleConstraint(body, describeJoltVehicle(Jolt));
  vehicle.SetVehicleCollisionTester(new Jolt.VehicleCollisionTesterRay(MOVING));
  system.AddConstraint(vehicle);
  system.AddStepListener(new Jolt.VehicleConstraintStepListener(vehicle));
  const controller = Jolt.castObject(vehicle.GetController(), Jolt.WheeledVehicleController);
  const speedMps = (): number => body.GetLinearVelocity().Length();
  return {
    name: 'Jolt',
    drive(steps) {
      for (let step = 0; step < steps; step++) {
        controller.SetDriverInput(Math.max(0, Math.min(1, SPEED_MPS - speedMps())), 1, 0, 0);
        jolt.Step(STEP_S, 1);
      }
    },
    speedMps,
    groundedWheels: () => WHEELS.filter((_, i) => vehicle.GetWheel(i).HasContact()).length,
  };
}
