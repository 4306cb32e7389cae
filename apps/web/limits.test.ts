import { limits as service, workspaceLimits } from "@roundtrip/service";
import { expect, test } from "vitest";
import { limits as chat } from "./features/chat/limits";
import { limits as topUps } from "./features/top-ups/limits";
import { limits as ui } from "./ui/limits";

// Browser code cannot import the service, so it holds copies of the limits that it checks before sending.
test("the browser's copies of the service's limits agree with them", () => {
  expect(chat).toMatchObject({
    messageCharsMax: service.messageCharsMax,
    approvalNoteCharsMax: service.approvalNoteCharsMax,
    uploadBytesMax: workspaceLimits.fileBytesMax,
    filesListedMax: workspaceLimits.filesMax,
  });
  expect(topUps.noteCharsMax).toBe(service.appealNoteCharsMax);
  expect(ui.budgetWarnShare).toBe(service.budgetWarnShare);
  expect(ui.usageItemsMax).toBe(service.usageItemsMax);
  expect(ui).toMatchObject({ passwordCharsMin: service.passwordCharsMin, searchCharsMax: service.titleCharsMax });
});
