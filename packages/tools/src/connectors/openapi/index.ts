export { downloadOpenApi } from "./download";
export type { OpenApiOperation } from "./operation";
export { type OpenApi, readOpenApiDocument } from "./read";
