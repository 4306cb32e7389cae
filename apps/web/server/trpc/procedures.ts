import type { Caller, ErrorCode, Operation } from "@roundtrip/service";
import {
  initTRPC,
  type TRPC_ERROR_CODE_KEY,
  TRPCError,
  type TRPCMutationProcedure,
  type TRPCQueryProcedure,
} from "@trpc/server";
import type { z } from "zod";
import { internalMessage, refusalOf } from "../failure";
import { limits } from "../limits";
import { countRequest } from "../rate-limit";

const trpcCodeOf: Record<ErrorCode, TRPC_ERROR_CODE_KEY> = {
  invalid_input: "BAD_REQUEST",
  unauthorized: "UNAUTHORIZED",
  forbidden: "FORBIDDEN",
  not_found: "NOT_FOUND",
  conflict: "CONFLICT",
  too_large: "PAYLOAD_TOO_LARGE",
  too_fast: "TOO_MANY_REQUESTS",
  unavailable: "SERVICE_UNAVAILABLE",
};

const t = initTRPC.context<Caller<"anyone">>().create({
  // Keeps stack traces out of replies.
  isDev: false,
  errorFormatter: ({ shape, error }) =>
    error.code === "INTERNAL_SERVER_ERROR" ? { ...shape, message: internalMessage } : shape,
  sse: {
    ping: { enabled: true, intervalMs: limits.keepAliveMs },
    client: { reconnectAfterInactivityMs: limits.streamSilenceMsMax },
  },
});

export const { router } = t;

export function rethrowForTrpc(error: unknown): never {
  const refusal = refusalOf(error);
  throw refusal ? new TRPCError({ code: trpcCodeOf[refusal.code], message: refusal.message }) : error;
}

export const procedure = t.procedure.use(async ({ next }) => {
  const result = await next();
  if (!result.ok && refusalOf(result.error.cause)) rethrowForTrpc(result.error.cause);
  return result;
});

/** The operation checks its own input, after checking who is calling. tRPC only passes it on and lends it a type. */
const unchecked = procedure.input((input: unknown) => input);

interface Signature<Input extends z.ZodType, Output> {
  input: z.input<Input>;
  output: Output;
  meta: object;
}

function resolverOf<Output>(
  operation: Operation<z.ZodType, Output>,
  kind: "read" | "write",
): (request: { ctx: Caller<"anyone">; input: unknown }) => Promise<Output> {
  return async ({ ctx, input }) => {
    await countRequest(ctx, operation, kind);
    return operation.call(ctx, input);
  };
}

export function query<Input extends z.ZodType, Output>(
  operation: Operation<Input, Output>,
): TRPCQueryProcedure<Signature<Input, Output>> {
  return unchecked.query(resolverOf(operation, "read")) as TRPCQueryProcedure<Signature<Input, Output>>;
}

export function mutation<Input extends z.ZodType, Output>(
  operation: Operation<Input, Output>,
): TRPCMutationProcedure<Signature<Input, Output>> {
  return unchecked.mutation(resolverOf(operation, "write")) as TRPCMutationProcedure<Signature<Input, Output>>;
}
