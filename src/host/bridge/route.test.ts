import { expect, test } from 'vitest';
import { Client, eventually, served } from './bridge.fixture.ts';

test('an outside controller is sent the route and the origin, and is scored against the route', async () => {
  const waypoints = [
    [0, 0],
    [20, 0],
    [19.98, 0],
    [20, 30],
  ].map(([xM, yM]) => ({ xM, yM }));
  const run = await served({
    delivery: 'lockstep',
    world: { origin: { latitudeDeg: -8, longitudeDeg: -35 } },
    vehicle: { start: { xM: 5, yM: -7.6 } },
    route: { waypoints },
    expect: { 'path.maxErrorM': { max: 0.5 } },
  });
  const client = await Client.connect(run.address);
  for (const topic of ['/furrow/route', '/vehicle/gps/fix']) client.send({ op: 'subscribe', topic });
  await eventually(() => expect(client.messages('/vehicle/gps/fix')).not.toEqual([]));

  const [{ header, poses }] = client.messages('/furrow/route');
  expect(header.frame_id).toBe('odom');
  expect(poses.map(({ pose }) => [pose.position.x, pose.position.y])).toEqual([
    [0, 0],
    [20, 0],
    [20, 30],
  ]);
  expect(poses[1].pose.orientation.z).toBeCloseTo(Math.SQRT1_2, 9);
  // A degree of latitude is 110,596 m there.
  expect(client.messages('/vehicle/gps/fix')[0].latitude).toBeCloseTo(-8 - 7.6 / 110_596, 7);

  client.drive(1);
  await client.step(10);
  const { path, checks } = await run.stop();
  expect(path.maxErrorM).toBeCloseTo(7.6, 2);
  expect(checks).toMatchObject([{ passed: false }]);
});
