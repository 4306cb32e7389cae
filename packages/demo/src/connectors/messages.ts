import { z } from "zod";
import { limits } from "../limits";
import { endpoint } from "./endpoint";

export const ChannelMessage = z.strictObject({
  channel: z.string().min(1).max(limits.nameCharsMax).describe("The channel's name, such as team."),
  text: z.string().min(1).max(limits.messageCharsMax),
});

export const sendMessage = endpoint({
  ruleName: "demo-messages.send",
  description: "Post a message to a channel of the demo's messaging system. No real person receives it.",
  effect: "outside",
  input: ChannelMessage,
  answer: (message) => ({ text: JSON.stringify(message), summary: "Posted" }),
});
