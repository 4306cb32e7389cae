import fc from "fast-check";
import { expect, test } from "vitest";
import { readPastedList } from "./pasted-list";

const read = (text) => readPastedList(text).map((entry) => entry.email ?? `line ${entry.line}`);

test.each([
  ["lines", "ada@x.org\r\n\r\n Bob@X.org \r\n"],
  ["commas", "ada@x.org, bob@x.org,"],
  ["semicolons", "ada@x.org;bob@x.org"],
  ["tabs and spaces", "ada@x.org\t\u00a0bob@x.org"],
  ["a To field", `"Lovelace, Ada" <ada@x.org>, O'Neil, Bob J. <bob@x.org>`],
  ["names that are addresses", `"old@x.org" <ada@x.org>; 'bob@x.org' <bob@x.org>`],
  ["names with dots", "ada.lovelace <ada@x.org>, bob.oneil <bob@x.org>"],
  ["a bulleted list", "- ada@x.org\n2. Bob (bob@x.org)."],
  ["links", "[ada@x.org](mailto:ada@x.org)\nMAILTO:bob@x.org"],
  ["invisible marks", "\ufeff\u202aada@x.org\u202c\nbob@x.org\u200b"],
  ["columns", "Ada\tLovelace\tada@x.org\nBob\t\tbob@x.org\t12"],
  ["a header", "Email address\nada@x.org\nbob@x.org"],
  [
    "a column of managers",
    'Name,Manager email,E-mail\n"Lovelace, Ada",boss@x.org,ada@x.org\n,,\nBob,boss@x.org,bob@x.org',
  ],
  ["an address added under a table", "Name;Email\nAda;ada@x.org\nbob@x.org"],
  ["a Markdown table", "| Name | Email |\n|---|---|\n| Ada | ada@x.org |\n| Bob | bob@x.org |"],
])("a list is read from %s", (_, text) => {
  expect(read(text)).toEqual(["ada@x.org", "bob@x.org"]);
});

test("unusual addresses are kept whole", () => {
  const emails = ["o'neil+ops@mail.x.co.uk", "josé@münchen.de", "1234@x.org"];
  expect(read(emails.join(" "))).toEqual(emails);
});

test("a header's role and groups columns are read", () => {
  expect(
    readPastedList(
      'Email,Role,Groups\nada@x.org,Admin,"Finance, EMEA"\nbob@x.org,,support,night shift\ncy@x.org,boss,',
    ),
  ).toMatchObject([
    { role: "admin", groups: ["emea", "finance"] },
    { role: undefined, groups: ["night shift", "support"] },
    { line: 4, problem: "The role must be admin, reviewer or member." },
  ]);
});

test("every slip is named with its line, also beside a good address", () => {
  const slips = [
    "Ada Lovelace",
    "ada@",
    "@x.org",
    "ada@@x.org",
    "ada@x..org",
    "ada@x,org",
    "ada@x.orgbob@x.org",
    "a\0@x.org",
  ];
  expect(read(slips.join("\n"))).toEqual(slips.map((_, index) => `line ${index + 1}`));
  expect(readPastedList("ada@x.org, bob.x.org")).toMatchObject([
    { email: "ada@x.org" },
    { text: "bob.x.org", problem: expect.any(String) },
  ]);
  expect(readPastedList("ada@x.org, admin")).toMatchObject([{ email: "ada@x.org", ignored: "admin" }]);
  expect(read("Name\tEmail\nAda\t\n")).toEqual(["line 2"]);
});

test("a cell of several lines shifts no other column into the emails", () => {
  expect(read('Name,Notes,Email,Manager\nAda,"one\ntwo",ada@x.org,boss@x.org')).toEqual(["line 2", "line 3"]);
});

test("no line that holds an @ goes unreported", () => {
  const piece = fc.constantFrom(
    "a",
    "x.org",
    "@",
    '"',
    "<",
    ">",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n",
    "email",
    "role",
    "'",
    ".",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const text = pieces.join("");
      const lines = text.split("\n").flatMap((line, index) => (line.includes("@") ? [index + 1] : []));
      expect(readPastedList(text).map(({ line }) => line)).toEqual(expect.arrayContaining(lines));
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

test("the longest list of any one kind of character is read without stalling", () => {
  for (const piece of [".", '"', "a", "a.", " ", "'", "<", "a@", '" ']) {
    expect(read(`a${piece.repeat(250_000)}!`).length).toBeGreaterThan(0);
  }
});
