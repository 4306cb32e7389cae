import { gzipSync } from "node:zlib";
import type { Download, Page } from "../web/reading/page";
import { type Member, type Picture, type Problem, problemOf, Unreadable } from "./document";
import { listZip, unpackZip } from "./formats/zip";
import type { Container } from "./kinds";
import { readDocument } from "./read";

/** A text to make a document from. `name` is for its sheet, unless the text names its own. */
export interface Source {
  name: string;
  text: string;
}

export interface Written {
  content: Uint8Array;
  /** What it holds, such as `2 sheets, 40 rows`. */
  summary: string;
}

export type Job =
  | { kind: "read"; bytes: Uint8Array; container: Exclude<Container, "picture"> }
  | { kind: "picture"; bytes: Uint8Array; page: number }
  | { kind: "page"; download: Download; isWhole: boolean }
  | { kind: "unpack"; bytes: Uint8Array }
  | { kind: "write"; format: "xlsx" | "docx"; sources: Source[] };

export interface Results {
  /** A `Reading` as compressed JSON, ready to be stored. */
  read: { packed: Uint8Array };
  picture: Picture;
  page: Page;
  unpack: { members: Member[] };
  write: Written;
}

/** Runs in the documents program, and nowhere else. */
export async function doJob(job: Job): Promise<Results[Job["kind"]] | Problem> {
  try {
    return await perform(job);
  } catch (error) {
    if (job.kind !== "write" || error instanceof Unreadable) return problemOf(error);
    return { problem: `could not be made: ${error instanceof Error ? error.message : error}` };
  }
}

async function perform(job: Job): Promise<Results[Job["kind"]]> {
  switch (job.kind) {
    case "read": {
      const reading = await readDocument(job.bytes, job.container).catch(problemOf);
      return { packed: gzipSync(JSON.stringify(reading), { level: 1 }) };
    }
    case "picture":
      return (await import("./formats/picture")).pictureOf(job.bytes, job.page);
    case "page":
      return (await import("../web/reading/page")).readPage(job.download, job.isWhole);
    case "unpack":
      return { members: await unpackZip(await listZip(job.bytes)) };
    case "write":
      return job.format === "xlsx"
        ? (await import("./writers/xlsx")).writeXlsx(job.sources)
        : (await import("./writers/docx")).writeDocx(job.sources);
  }
}
