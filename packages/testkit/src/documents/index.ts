export * from "./files";
export * from "./invoices";
