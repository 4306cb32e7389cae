export { limits } from "./limits";
export { type ErrorCode, httpStatusOf, ServiceError } from "./platform/errors";
export { migrate } from "./platform/migrate";
export type { Access, Caller, Operation, Person } from "./platform/operation";
export { openService, type Service } from "./platform/service";
export { readSettings, type Settings } from "./platform/settings";
