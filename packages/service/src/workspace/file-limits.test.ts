import { workspaceLimits } from "@roundtrip/tools";
import { expect, onTestFinished, test } from "vitest";
import { createFolder } from "../folders/operations";
import { openWorld } from "../runs/fixture";
import { putFile } from "./operations";

test("a full thread or folder takes no new upload, but its files can be replaced", async () => {
  const { owner, threadId } = await openWorld();
  const { id: folderId } = await createFolder.call(owner, { name: "Full" });
  const { filesMax } = workspaceLimits;
  onTestFinished(() => void Object.assign(workspaceLimits, { filesMax }));
  Object.assign(workspaceLimits, { filesMax: 2 });

  for (const [kind, place] of Object.entries({ workspace: { threadId }, folder: { folderId } })) {
    const put = (path, text = "Old") => putFile.call(owner, { ...place, path, content: Buffer.from(text) });
    await put("a");
    await put("b");
    await expect(put("c")).rejects.toThrow(`A ${kind} can hold 2 files`);
    await put("b", "New");
  }
});
