// What the connector form shares with the server. Nothing here may import from Node or Ajv.
export { httpMethods } from "./http/definition";
export { placeholdersIn, requiredBy } from "./http/path-template";
export { placementProblems } from "./http/placement";
export { tokensOfTool } from "./http/tokens";
export { headerParametersOf } from "./http/tool-headers";
export { isMap, type JsonSchema } from "./json-schema";
