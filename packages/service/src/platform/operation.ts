import type { z } from "zod";
import { ServiceError } from "./errors";
import type { Role } from "./generated/enums";
import { unlessAway } from "./health";
import type { Service } from "./service";

export interface Person {
  id: string;
  email: string;
  role: Role;
  groups: string[];
  /** Set if they came with a sign-in, and not with an API token. */
  signInId?: string;
}

/** Who may call an operation. `member` is anyone who is signed in. */
export type Access = "anyone" | "member" | "admin";

export type Caller<A extends Access = "member"> = A extends "anyone" ? CallerAs<Person | null> : CallerAs<Person>;

interface CallerAs<Who> {
  service: Service;
  person: Who;
  /** Reads the same credential afresh, for work that outlasts its request. */
  again?(): Promise<CallerAs<Person | null>>;
}

/** One thing that people can ask of the service. tRPC, REST and OpenAPI are all derived from these. */
export interface Operation<Input extends z.ZodType = z.ZodType, Output = unknown> {
  access: Access;
  input: Input;
  /** Describes the result in the OpenAPI document. */
  output?: z.ZodType;
  /** Checks who is calling, then the input, then runs. */
  call(caller: Caller<"anyone">, input: unknown): Promise<Output>;
}

export function operation<A extends Access, Input extends z.ZodType, Output>(definition: {
  access: A;
  input: Input;
  output?: z.ZodType<NoInfer<Output>>;
  /** Starts each problem with its field, for an input so deep that a message alone would not say where it is. */
  namesFields?: boolean;
  run(caller: Caller<A>, input: z.output<Input>): Promise<Output>;
}): Operation<Input, Output> {
  const { run, namesFields, ...described } = definition;
  return {
    ...described,
    async call(caller, input) {
      const admitted = admit(caller, definition.access);
      return unlessAway(caller.service, run(admitted, parseInput(definition.input, input, namesFields)));
    },
  };
}

export function admit<A extends Access>(caller: Caller<"anyone">, access: A): Caller<A> {
  if (access !== "anyone" && !caller.person)
    throw new ServiceError("unauthorized", "Sign in, or send a valid API token.");
  if (access === "admin" && caller.person?.role !== "admin")
    throw new ServiceError("forbidden", "Only an admin can do this.");
  return caller as Caller<A>;
}

export function parseInput<Input extends z.ZodType>(
  schema: Input,
  input: unknown,
  namesFields = false,
): z.output<Input> {
  const parsed = schema.safeParse(input, { error: pastLimit });
  if (parsed.success) return parsed.data;
  // A message that is a whole sentence stands alone; fragments need their field's name.
  const problems = parsed.error.issues.map(({ path, message }) => {
    const standsAlone = path.length === 0 || (message.endsWith(".") && !namesFields);
    return standsAlone ? message : `${path.join(".")}: ${message.replace(/\.?$/, ".")}`;
  });
  throw new ServiceError("invalid_input", [...new Set(problems)].slice(0, 3).join(" "));
}

/** For a field with no message of its own. */
function pastLimit(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "too_big") return undefined;
  const unit = { string: " characters", array: " items" }[String(issue.origin)] ?? "";
  return `the limit is ${issue.maximum.toLocaleString("en-US")}${unit}`;
}
