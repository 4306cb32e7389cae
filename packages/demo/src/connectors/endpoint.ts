import type { Tool, ToolOutput } from "@roundtrip/harness";
import { z } from "zod";

/** An action that a bundled system has accepted. */
export interface Receipt {
  /** The call's idempotency key. */
  key: string;
  /** The name that rules use. */
  tool: string;
  input: Record<string, unknown>;
}

/** All that the bundled systems remember, for one thread. */
export interface Receipts {
  /** Oldest first. */
  list(): Promise<Receipt[]>;
  /** Does nothing if the key is there already. */
  add(receipt: Receipt): Promise<void>;
}

export type DemoToolSpec = Omit<Tool, "run"> & { ruleName: string };

export interface Endpoint<Input = Record<string, unknown>> {
  spec: DemoToolSpec;
  /** The arguments of the receipts that are this endpoint's. */
  accepted(receipts: readonly Receipt[]): Input[];
  on(receipts: Receipts): Tool;
}

interface Definition<Input> extends Pick<Tool, "description" | "effect" | "idempotent"> {
  ruleName: string;
  input: z.ZodType<Input>;
  answer(input: Input, earlier: readonly Receipt[]): ToolOutput;
}

export function endpoint<Input>({ input: schema, answer, ...described }: Definition<Input>): Endpoint<Input> {
  const { ruleName, effect } = described;
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(schema);
  const spec = { ...described, external: true, name: ruleName.replace(".", "__"), inputSchema };
  return {
    spec,
    accepted: (receipts) => receipts.filter(({ tool }) => tool === ruleName).map(({ input }) => schema.parse(input)),
    on: (receipts) => ({
      ...spec,
      async run(input, { idempotencyKey: key }) {
        // A repeat is answered as if it were the first, and adds nothing.
        const earlier = (await receipts.list()).filter((receipt) => receipt.key !== key);
        const output = answer(schema.parse(input), earlier);
        if (effect === "outside" && !output.isError) await receipts.add({ key, tool: ruleName, input });
        return output;
      },
    }),
  };
}
