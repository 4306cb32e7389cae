/** Why single sign-on turned someone away. Only this travels to the sign-in page, which has the words. */
export type RefusalReason =
  | "off"
  | "not_set_up"
  | "unreachable"
  | "cancelled"
  | "expired"
  | "rejected"
  | "no_email"
  | "unverified"
  | "domain"
  | "no_role"
  | "too_many_groups"
  | "no_account"
  | "taken"
  | "deactivated";

/** Its message is for admins, and says what to change. */
export class SignInRefusal extends Error {
  override readonly name = "SignInRefusal";

  constructor(
    readonly reason: RefusalReason,
    message: string,
  ) {
    super(message);
  }

  /** By name, because a web server's bundles can each hold their own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "SignInRefusal";
  }
}
