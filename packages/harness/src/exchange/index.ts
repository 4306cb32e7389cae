export { readImport } from "./import";
export { ImportError, type Imported, type Keyed } from "./lines";
export { markdownHead, threadAsMarkdown } from "./markdown";
export { bodyRecord, endRecord, headRecord, replyRecord } from "./thread-file";
