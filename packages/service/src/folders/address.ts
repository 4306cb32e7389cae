import { mountsFolder, parsePath } from "@roundtrip/tools";
import { z } from "zod";
import { GroupName, name } from "../config/fields";

export const FolderName = name("A folder's name").refine((text) => {
  const parsed = parsePath(`a/${text}`);
  return parsed.ok && parsed.path === `a/${text}` && !text.includes("/");
}, "A folder's name cannot hold a slash or a backslash, or be only dots.");

/** As it stands in an address. A person's has an @, so a group's must have none. */
export function ownerPart(owner: { email: string } | { group: string }): string {
  if ("email" in owner) return owner.email;
  return owner.group.replace(/[%/\\@]|^\.+$/g, (text) => [...text].map(escaped).join(""));
}

function escaped(char: string): string {
  return `%${char.charCodeAt(0).toString(16)}`;
}

/** The group that an address names, or undefined for a person's. */
export function groupIn(address: string): string | undefined {
  const [owner = ""] = address.split("/");
  if (owner.includes("@")) return undefined;
  return owner.replace(/%(25|2f|5c|40|2e)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

export const FolderAddress = z.string().transform((text, context) => {
  const [owner = "", ...rest] = text.split("/");
  const [ownerName, folderName] = [GroupName.safeParse(owner), FolderName.safeParse(rest.join("/"))];
  if (ownerName.success && folderName.success) {
    const group = groupIn(ownerName.data);
    return `${group === undefined ? ownerName.data : ownerPart({ group })}/${folderName.data}`;
  }
  context.addIssue("A folder is named by its group or its owner's email, a slash and its name: finance/Invoices.");
  return z.NEVER;
});

/** Where the folder is in a workspace. File rules know its files by that, wherever they are opened. */
export function mountPathOf({ address }: { address: string }): string {
  return `${mountsFolder}/${address}`;
}

/** The two halves of a path inside a mounted folder. */
export function splitMounted(path: string): { address: string; within: string } {
  const [, owner, folderName, ...rest] = path.split("/");
  return { address: `${owner}/${folderName}`, within: rest.join("/") };
}
