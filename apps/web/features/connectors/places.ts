import { headerParametersOf, placeholdersIn } from "@roundtrip/tools/browser";
import { type ToolValues, toHeaders } from "./connector-values";

export type Place = "path" | "query" | "headers" | "body";

export function placeOf({ method, path, headers }: ToolValues, name: string): Place {
  if (placeholdersIn(path.split("?")[0] ?? "").includes(name)) return "path";
  if (placeholdersIn(path).includes(name)) return "query";
  if (headerParametersOf({ headers: toHeaders(headers) }).includes(name)) return "headers";
  return method === "GET" ? "query" : "body";
}
