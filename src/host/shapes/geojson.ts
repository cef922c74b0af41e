import { isJsonObject, parseJsonc, type JsonPath } from '../../core/jsonc.ts';
import type { Coordinates } from '../../core/scenario/survey.ts';
import type { Collector } from './collector.ts';

/** As QGIS and farm software spell it. */
const NAME_KEY = /^(name|title|field_?name|field|label)$/i;

export function readGeoJson(text: string, into: Collector): void {
  const { value, locate } = parseJsonc(text, into.file);
  const refuse = (path: JsonPath, message: string): never => into.refuse(message, locate(path).line);

  const each = <Item>(list: unknown, path: JsonPath, read: (item: unknown, path: JsonPath) => Item): Item[] =>
    Array.isArray(list)
      ? list.map((item, i) => read(item, [...path, i]))
      : refuse(path, 'GeoJSON has a list in [ ] here. Check how deeply the brackets nest.');
  const point = (item: unknown, path: JsonPath): Coordinates =>
    Array.isArray(item)
      ? into.point(item[0], item[1], () => locate(path).line)
      : refuse(path, 'A position is [longitude, latitude]. Check how deeply the brackets nest.');
  const line = (list: unknown, path: JsonPath): Coordinates[] => each(list, path, point);

  const read = (node: unknown, path: JsonPath, name: string): void => {
    if (node === null) return;
    if (!isJsonObject(node)) return refuse(path, 'This is not GeoJSON, which is an object with a "type".');
    const { type, coordinates } = node;
    const at = [...path, 'coordinates'];
    const readAll = (key: string): unknown => each(node[key], [...path, key], (item, where) => read(item, where, name));
    const addArea = (rings: unknown, where: JsonPath): void => into.add(name, true, each(rings, where, line));
    if (type === 'FeatureCollection') readAll('features');
    else if (type === 'GeometryCollection') readAll('geometries');
    else if (type === 'Feature') read(node.geometry, [...path, 'geometry'], nameOf(node.properties));
    else if (type === 'Point') into.markers.push(point(coordinates, at));
    else if (type === 'MultiPoint') line(coordinates, at).forEach((marker) => into.markers.push(marker));
    else if (type === 'LineString') into.add(name, false, [line(coordinates, at)]);
    else if (type === 'MultiLineString') into.add(name, false, [each(coordinates, at, line).flat()]);
    else if (type === 'Polygon') addArea(coordinates, at);
    else if (type === 'MultiPolygon') each(coordinates, at, addArea);
    else
      refuse(
        [...path, 'type'],
        'This is not GeoJSON. Its "type" should be one such as Feature, Polygon or LineString.',
      );
  };
  read(value, [], '');

  // The standard has dropped this member, but GDAL and QGIS still write it for a projected layer.
  const crs = isJsonObject(value) && isJsonObject(value.crs) ? JSON.stringify(value.crs) : '';
  const code = /EPSG\b.*?(\d{4,6})\b(?!\.)/i.exec(crs.slice(0, 500))?.[1];
  into.system = code === undefined ? 'unsaid' : Number(code);
}

function nameOf(properties: unknown): string {
  const entries = isJsonObject(properties) ? Object.entries(properties) : [];
  const [, name = ''] = entries.find(([key, each]) => NAME_KEY.test(key) && /string|number/.test(typeof each)) ?? [];
  return String(name);
}
