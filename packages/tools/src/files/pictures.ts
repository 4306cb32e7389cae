import type { ToolOutput } from "@roundtrip/harness";
import type { Picture } from "../documents/document";
import type { WorkspaceFile } from "../workspace/workspace";
import type { FileToolContext } from "./file-tool";
import { unreadable } from "./find";
import { refusal } from "./refusal";

export const cannotSee =
  "You cannot be shown pictures. Do not guess what they hold: tell the person, who can use a model that sees.";

/** Adds a picture of each of these pages to `output`. */
export async function withPictures(
  output: ToolOutput,
  { file, pages }: { file: WorkspaceFile; pages: readonly number[] },
  { workspace, documents, vision, signal }: FileToolContext,
): Promise<ToolOutput> {
  if (vision === false) return refusal("This model cannot see", `"${file.path}" can only be looked at. ${cannotSee}`);
  const bytes = await workspace.read(file);
  const images: Picture[] = [];
  for (const page of pages) {
    const picture = await documents.run({ kind: "picture", bytes, page }, signal);
    if ("problem" in picture) return unreadable(file.path, picture);
    images.push(picture);
  }
  return { ...output, images };
}
