import { z } from "zod";
import { figure, Groups } from "../config/fields";
import { limits } from "../limits";
import { Role } from "../platform/generated/enums";

export const Email = z
  .string("Give an email address, such as name@example.com.")
  .trim()
  .toLowerCase()
  .normalize("NFC")
  .max(limits.emailCharsMax, `An email address can have at most ${limits.emailCharsMax} characters.`)
  .regex(/^[^\s\p{C}@<>,;]+@[^\s\p{C}@<>,;]+$/u);

export const PersonRef = z.object({ email: Email });

export const Password = z
  .string(`A password needs ${limits.passwordCharsMin} to ${figure(limits.passwordCharsMax)} characters.`)
  .min(limits.passwordCharsMin)
  .max(limits.passwordCharsMax)
  // A password field cannot take a line break, so such a password could never be typed.
  .regex(/^[^\r\n]*$/, "A password cannot hold a line break. Check for one at its end.");

export const RoleName = z.enum(Role, "The role must be admin, reviewer or member.");

export const Active = z.boolean('"active" must be true or false.');

export const UserEntry = z.object({
  email: Email,
  role: RoleName.default("member"),
  groups: Groups,
  // Kept when omitted, or applying an old file would let back in someone who has been deactivated since.
  active: Active.optional(),
  password: Password.optional(),
});
export type UserEntry = z.output<typeof UserEntry>;

/** The columns that make a `Person`. */
export const personColumns = { id: true, email: true, role: true, groups: true } as const;
