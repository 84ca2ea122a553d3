export interface Point {
  latitude: number;
  longitude: number;
}

/** In degrees. It never crosses the 180th meridian. */
export interface Box {
  west: number;
  south: number;
  east: number;
  north: number;
}

const EARTH_RADIUS_KM = 6371;
const RADIANS = Math.PI / 180;
const KM_PER_DEGREE = EARTH_RADIUS_KM * RADIANS;
const PEOPLE_PER_SQUARE_KM = 1500;

export function distanceKm(a: Point, b: Point): number {
  const northward = Math.sin(((b.latitude - a.latitude) * RADIANS) / 2) ** 2;
  const eastward = Math.sin(((b.longitude - a.longitude) * RADIANS) / 2) ** 2;
  const haversine = northward + eastward * Math.cos(a.latitude * RADIANS) * Math.cos(b.latitude * RADIANS);
  return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(haversine)));
}

/** Boxes that hold everything within `km` of the points: one, or two where they reach over the 180th meridian. */
export function boxesAround(points: Point[], km: number): Box[] {
  const latitudes = points.map((point) => point.latitude);
  const longitudes = points.map((point) => point.longitude);
  const south = Math.max(-90, Math.min(...latitudes) - km / KM_PER_DEGREE);
  const north = Math.min(90, Math.max(...latitudes) + km / KM_PER_DEGREE);
  const widening = Math.min(180, km / KM_PER_DEGREE / Math.cos(Math.max(-south, north) * RADIANS));
  const west = Math.min(...longitudes) - widening;
  const east = Math.max(...longitudes) + widening;
  return [-360, 0, 360]
    .map((turn) => ({ west: Math.max(-180, west + turn), south, east: Math.min(180, east + turn), north }))
    .filter((box) => box.west <= box.east);
}

export function overlaps(a: Box, b: Box): boolean {
  return a.west <= b.east && b.west <= a.east && a.south <= b.north && b.south <= a.north;
}

export function holds(box: Box, { latitude, longitude }: Point): boolean {
  return box.west <= longitude && longitude <= box.east && box.south <= latitude && latitude <= box.north;
}

/** The gazetteer has no borders, so a town is taken to be a disc of the usual density. */
export function builtUpRadiusKm(population: number): number {
  return Math.max(1, Math.sqrt(population / PEOPLE_PER_SQUARE_KM / Math.PI));
}
