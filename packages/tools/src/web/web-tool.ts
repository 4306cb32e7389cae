import type { Tool, ToolContext, ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import { limits } from "../limits";

/** Why there is nothing to show. `summary` is a few words for people, and `text` is for the model. */
export interface Failure {
  kind: "failed";
  summary: string;
  text: string;
  /** No site was reached, so no stranger had a say in `text`. */
  delivery?: "unsent";
}

export function failure(summary: string, text: string): Failure {
  return { kind: "failed", summary, text };
}

/** A tool that reads what outsiders wrote, from one zod schema that both describes and normalises its arguments. */
export function webTool<Input extends z.ZodObject>(definition: {
  name: string;
  description: string;
  addressArgument?: string;
  input: Input;
  run(input: z.output<Input>, context: ToolContext): Promise<ToolOutput | Failure>;
}): Tool {
  const { input, run, ...described } = definition;
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
  return {
    ...described,
    inputSchema,
    effect: "read",
    external: true,
    untrusted: true,
    timeoutMs: limits.webToolMs,
    async prepare(raw) {
      const parsed = input.safeParse(raw);
      return parsed.success ? { ok: true, input: parsed.data } : { ok: false, problem: problemsOf(parsed.error) };
    },
    async run(raw, context) {
      const parsed = input.safeParse(raw);
      const output = parsed.success
        ? await run(parsed.data, context)
        : failure("Invalid arguments", problemsOf(parsed.error));
      return "kind" in output
        ? { isError: true, summary: output.summary, text: output.text, delivery: output.delivery }
        : output;
    },
  };
}

function problemsOf({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => [...path, message].join(": ")).join("\n");
}
