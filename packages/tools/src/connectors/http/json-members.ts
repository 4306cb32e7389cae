const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * The members of a JSON object, or the items of a JSON list, each as JSON text. They are what `JSON.parse` found when
 * the call was judged, except that numbers stay as written: as a double, an id beyond 2^53 would become its neighbour.
 */
export function membersOf(json: string): [key: string, json: string][] {
  // Numbers cross the parser as their places in this list.
  const numbers: string[] = [];
  const parsed: object = JSON.parse(replaceNumbers(json, (number) => String(numbers.push(number) - 1)));
  const restore = (place: string): string => numbers[Number(place)] ?? place;
  return Object.entries(parsed).map(([key, value]) => [key, replaceNumbers(JSON.stringify(value), restore)]);
}

function replaceNumbers(json: string, replace: (number: string) => string): string {
  return json.replace(stringOrNumber, (token) => (token.startsWith('"') ? token : replace(token)));
}
