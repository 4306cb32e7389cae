import { parse } from "csv-parse/sync";
import { z } from "zod";
import { asSet, Groups } from "../config/fields";
import { limits } from "../limits";
import type { Role } from "../platform/generated/enums";
import { Email, RoleName } from "./schema";

export interface Listed {
  email: string;
  /** From the columns of those names. */
  role?: Role;
  groups: string[];
  /** Words beside the address that were taken for a name. */
  ignored?: string;
}

type Reading = Listed | { problem: string };

/** `text` is the line, or the part of it that this is about. */
export type ListEntry = Reading & { line: number; text: string };

interface Header {
  delimiter: string;
  width: number;
  email: number;
  role: number;
  groups: number;
}

const headings = {
  email: /^(?:(?:work|primary|user|business|company)[ _-]?)?(?:e-?)?mails?(?:[ _-]?ad+ress?e?s?)?$/i,
  role: /^role$/i,
  groups: /^groups?$/i,
};

/** Reads people from whatever was pasted. Each line that is not blank or a header gives an entry, or several. */
export function readPastedList(list: string): ListEntry[] {
  let header: Header | undefined;
  // Mail programs and chats wrap addresses in invisible marks.
  const lines = list.replace(/\p{Cf}/gu, "").split(/\r\n|[\n\r\u2028\u2029]/);
  return lines.flatMap((text, index) => {
    if (!/[\p{L}\p{N}@]/u.test(text)) return [];
    const line = index + 1;
    const found = headerOf(text);
    if (found) {
      header = found;
      return [];
    }
    // The rest of a row that was broken in two would be read under the wrong headings.
    if (header && text.split('"').length % 2 === 0) {
      return [{ line, text, problem: "A quote is left open, or a cell has several lines. Put the row on one line." }];
    }
    const row = header && cellsOf(text, header.delimiter);
    if (header && row && row.length > 1) return [{ line, text, ...readRow(row, header) }];
    return readLine(text).map((entry) => ({ line, ...entry }));
  });
}

function cellsOf(text: string, delimiter: string): string[] {
  try {
    return (parse(text, { delimiter, relax_quotes: true })[0] ?? []).map((cell) => cell.trim());
  } catch {
    // An open quote.
    return text.split(delimiter);
  }
}

function headerOf(text: string): Header | undefined {
  if (text.includes("@") || !/mail/i.test(text)) return undefined;
  const delimiter = ["\t", ";", "|"].find((candidate) => text.includes(candidate)) ?? ",";
  const cells = cellsOf(text, delimiter).map((cell) => cell.replace(/[:*]$/, "").trim());
  const column = (name: keyof typeof headings): number => cells.findIndex((cell) => headings[name].test(cell));
  if (column("email") < 0) return undefined;
  return { delimiter, width: cells.length, email: column("email"), role: column("role"), groups: column("groups") };
}

const Columns = z.object({ role: RoleName.optional(), groups: Groups });

/** Only the email column is searched, so that a column of managers invites nobody. */
function readRow(cells: string[], header: Header): Reading {
  const [first, second] = readLine(cells[header.email] ?? "");
  if (!first || second) return { problem: "The email column needs exactly one address." };
  if ("problem" in first) return { problem: first.problem };
  // In the last column, a list of groups spills over into further cells if nobody quoted it.
  const groups = cells.slice(header.groups, header.groups === header.width - 1 ? undefined : header.groups + 1);
  const { data, error } = Columns.safeParse({
    role: cells[header.role]?.toLowerCase() || undefined,
    groups: header.groups < 0 ? [] : groups.flatMap((cell) => cell.split(/[,;|]/)).filter((name) => name.trim()),
  });
  if (!data) return { problem: error.issues.map(({ message }) => message).join(" ") };
  return { email: first.email, role: data.role, groups: asSet(data.groups) };
}

/** Any number of addresses, bare or as `Name <address>`, among names. */
function readLine(text: string): (Reading & { text: string })[] {
  // What stands before angle brackets is a name. Only in quotes may it look like an address.
  const words = text
    .replace(/"[^"<>]*"\s*(?=<)/g, " ")
    .replace(/(?<![^,;\t>])[^,;\t<>@]+(?=<)/g, " ")
    .split(/[\s,;|<>()[\]"“”]+/)
    .map((word) => word.replace(/^(?:mailto:|['‘*•-])+/i, "").replace(/(?<!['’.:*])['’.:*]+$/, ""))
    .filter((word) => /[\p{L}@]/u.test(word));
  // A word that ends like a domain is an address that has lost its @.
  const isMeant = (word: string): boolean => word.includes("@") || /.\.\p{Ll}{2,3}$/u.test(word);
  const meant = [...new Set(words.filter(isMeant))];
  if (meant.length === 0) return [{ text, problem: "There is no email address here." }];
  const ignored = words.filter((word) => !isMeant(word)).join(" ") || undefined;
  return meant.map((word, index) => ({
    text: meant.length === 1 ? text : word,
    ...readAddress(word, index === 0 ? ignored : undefined),
  }));
}

function readAddress(word: string, ignored: string | undefined): Reading {
  const email = Email.safeParse(word).data;
  // Stricter than a config file, because "ada@example,com" must not invite "ada@example".
  if (email && /^[^:]+@(?:[\p{L}\p{M}\p{N}_-]+\.)+[\p{L}\p{M}\p{N}-]{2,}$/u.test(email))
    return { email, groups: [], ignored };
  return {
    problem: `"${word.slice(0, limits.quotedLineChars)}" is not a whole email address, such as name@example.com.`,
  };
}
