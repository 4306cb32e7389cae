import { z } from "zod";
import { limits } from "@/ui/limits";

export const NewPassword = z.object({
  password: z.string().min(limits.passwordCharsMin, `Use at least ${limits.passwordCharsMin} characters.`),
});

export const newPasswordHint = `At least ${limits.passwordCharsMin} characters.`;
