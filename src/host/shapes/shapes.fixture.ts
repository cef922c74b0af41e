/** One field and one line, as each format has them. */
export const CORNERS = [[-93.6, 41.9], [-93.599, 41.9], [-93.599, 41.9005], [-93.6, 41.9005], [-93.6, 41.9]]; // prettier-ignore
export const LINE = [[-93.5999, 41.9002], [-93.5995, 41.9002], [-93.5991, 41.9003]]; // prettier-ignore

export const feature = (name: string, type: string, coordinates: unknown): object => ({
  type: 'Feature',
  properties: { Name: name },
  geometry: { type, coordinates },
});
export const geoJson = (...features: object[]): string =>
  JSON.stringify({ type: 'FeatureCollection', features }, null, 1);

export const GEOJSON = geoJson(feature('North', 'Polygon', [CORNERS]), feature('Scout', 'LineString', LINE));

const tuples = (points: number[][]): string => points.map((point) => `${point},0`).join(' ');
export const KML = `<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Farm</name>
<Placemark><name>North</name><Polygon><outerBoundaryIs><LinearRing>
<coordinates>${tuples(CORNERS)}</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>
<Placemark><name><![CDATA[Scout]]></name><LineString><coordinates>
${tuples(LINE)}
</coordinates></LineString></Placemark>
</Document></kml>`;

export const GPX = `<gpx version="1.1"><wpt lat="41" lon="-93"><name>Gate</name></wpt><trk><name>Scout</name>
${LINE.map(([lon, lat]) => `<trkseg><trkpt lat="${lat}" lon="${lon}"><name>Fix</name></trkpt></trkseg>`).join('\n')}
</trk></gpx>`;

export const CSV = `latitude,longitude\n${LINE.map(([lon, lat]) => `${lat},${lon}\n`).join('')}`;
