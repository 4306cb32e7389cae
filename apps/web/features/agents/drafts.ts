import { z } from "zod";
import { formDrafts } from "@/ui/form-drafts";
import { AgentValues } from "./agent-values";

/** Unsaved edits, and what they started from (version 0 for a new agent). */
const Draft = z.object({ base: z.object({ version: z.number(), values: AgentValues }), values: AgentValues });
export type Draft = z.infer<typeof Draft>;

export const drafts = formDrafts("agent", Draft);
