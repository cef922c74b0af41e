import { feature, geoJson } from '../src/host/shapes/shapes.fixture.ts';
import { expect, test } from './harness.ts';
import { typeInto } from './window.ts';

const BOUNDARY = [[-93.6, 41.9], [-93.5988, 41.9003], [-93.599, 41.9008], [-93.6002, 41.9005], [-93.6, 41.9]]; // prettier-ignore

test('a dropped boundary and track become the field and the route on the map', async ({ furrow }) => {
  const boundary = furrow.write('north.geojson', geoJson(feature('North', 'Polygon', [BOUNDARY])));
  const world = { surface: 'grass', fields: [{ boundary, crop: 'lettuce', headlandM: 10 }] };
  const laidOut = { durationS: 36, world, route: { passes: {} }, controller: { kind: 'path' } };
  await furrow.cli('run', furrow.write('passes.json', laidOut));
  const page = await furrow.launch();
  const map = page.getByRole('application', { name: 'Map' });
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText(
    /Route: row.*Route: turn.*Grass.*Loam.*Lettuce/,
  );
  await expect(page.getByText(/Route: [\d.]+ m of 294\.5 m, ended with \d+ waypoints left/)).toBeVisible();
  await map.hover();
  await expect(page.getByText(/41\.900\d+° N, 93\.599\d+° W · height 0\.00 m · North · Loam/)).toBeVisible();
  await furrow.screenshots('field');

  await furrow.menu('file.new');
  await typeInto(page, 'Scenario', '{ "world": { "terrain": "farm" } }');
  await furrow.drop(boundary);
  const messages = page.getByRole('region', { name: /Messages/ });
  await expect(messages).toContainText('The draft has a field from north.geojson, in place of the farm.');
  await furrow.drop(furrow.write('track.csv', 'lat,lon\n41.9002,-93.5999\n41.9003,-93.5995\n41.9005,-93.5992\n'));
  await expect(page.getByText(/Field: North, 0\.608 ha\. Route: 3 waypoints/)).toBeVisible();
  await page.keyboard.press('Control+Enter');
  await expect
    .poll(async () => (await furrow.call('library.list', {}))[0].summary.route?.waypointsLeft)
    .toBeLessThan(3);

  await furrow.drop(furrow.write('empty.kml', ''));
  await expect(messages).toContainText('empty.kml: The file is empty');
});
