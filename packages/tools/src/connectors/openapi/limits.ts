import { limits as shared } from "../../limits";

export const limits = {
  bytesMax: shared.openApiBytesMax,
  operationsMax: shared.openApiOperationsMax,
  schemaLevelsMax: shared.openApiSchemaLevelsMax,
  schemaCharsMax: shared.openApiSchemaCharsMax,

  /** YAML takes far more time and memory to parse than JSON. */
  yamlCharsMax: shared.openApiBytesMax / 2,
  yamlSliceChars: 32 * 1024,
  /** With every alias written out. */
  yamlValuesMax: 5_000_000,
  /** Of references that lead to references, and of `allOf` within `allOf`. */
  referenceHopsMax: 32,
  pathCharsMax: 2_000,
  parametersMax: 200,
  serversMax: 20,
  notesMax: 8,

  /** Leaves room for the connector's name in the 64 characters that providers take. */
  nameCharsMax: 48,
  nameHashChars: 6,
  /** Leaves room for a prefix and a number. */
  parameterNameCharsMax: 52,
  labelCharsMax: 120,
  descriptionCharsMax: 1_000,
  parameterDescriptionCharsMax: 300,
  /** A longer list of allowed values is left to the API to check. */
  enumCharsMax: 2_000,
} as const;
