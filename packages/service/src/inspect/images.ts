import { z } from "zod";
import { readEventsOfType } from "../journal/read";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { RunRef, visibleRun } from "../runs/lookup";
import { readBlob } from "../workspace/blobs";
import { pictureName } from "../workspace/preview";

/**
 * A picture that the model was shown, which may be from an earlier run of the thread. Like the text of a result, it is
 * open to whoever may read the thread.
 */
export const getRunImage = operation({
  access: "member",
  input: RunRef.extend({ sha256: z.string() }),
  async run(caller, { runId, sha256 }) {
    const { threadId } = await visibleRun(caller, runId, "read");
    const ended = await readEventsOfType(caller.service.db, threadId, ["call.ended"]);
    const images = ended.flatMap((event) => event.images ?? []);
    const image = images.find((candidate) => candidate.sha256 === sha256);
    if (!image) throw new ServiceError("not_found", "The run has no such picture.");
    return { path: pictureName("picture", image.mediaType), content: await readBlob(caller.service, sha256) };
  },
});
