export { ConnectorEntry as AnyConnectorEntry } from "./schema";
