import { tillRoll } from "./till-roll";

export type DemoTask = {
  id: string;
  title: string;
  description: string;
  /** What the task brings along, in a few words. */
  comesWith: string;
  prompt: string;
  /** Each is sent as a run of its own, once the one before has ended. */
  followUps?: string[];
  /** It runs on the model with the small window, and its prompt may be pinned. */
  window?: "small";
  isPinned?: true;
  files: { path: string; text: string }[];
};

const findTheNote: DemoTask = {
  id: "find-the-note",
  title: "Find the note",
  description: "Three meeting notes, one changed date. See how each request carries everything before it.",
  comesWith: "3 notes",
  prompt: "Which of these meeting notes moved a delivery, and to when?",
  files: [
    {
      path: "notes/march-02-planning.md",
      text: `# Planning, 2 March

- The spring menu starts on 23 March.
- The flour delivery stays on Tuesdays.
- We will try rye loaves on Saturdays for a month.
`,
    },
    {
      path: "notes/march-09-suppliers.md",
      text: `# Suppliers, 9 March

- Butter goes up by 4% in April.
- The oven delivery moved from 12 March to 19 March, because the new wiring is not ready.
- Ask for a second quote on paper bags.
`,
    },
    {
      path: "notes/march-16-shop-floor.md",
      text: `# Shop floor, 16 March

- The bread shelf moved next to the window.
- Rye sold out on both Saturdays.
- We open at 7:00 from April.
`,
    },
  ],
};

const addUpInvoices: DemoTask = {
  id: "add-up-invoices",
  title: "Add up invoices",
  description: "One search, then three files read at once. Change an invoice and the total changes.",
  comesWith: "3 invoices",
  prompt: "Add up the invoices. How much do we owe in total?",
  files: [
    {
      path: "invoices/1041-flour.txt",
      text: `Invoice 1041
From: Stonebridge Mill

40 sacks of wheat flour    $1,120.00
4 sacks of rye flour         $128.00

Total due: $1,248.00
`,
    },
    {
      path: "invoices/1042-dairy.txt",
      text: `Invoice 1042
From: Meadow Lane Dairy

45 kg of butter              $382.50
60 litres of milk             $78.00

Total due: $460.50
`,
    },
    {
      path: "invoices/1043-packaging.txt",
      text: `Invoice 1043
From: Foldwell Packaging

2,000 paper bags             $140.00
150 cake boxes                $71.25

Total due: $211.25
`,
    },
  ],
};

const publishAndTell: DemoTask = {
  id: "publish-and-tell",
  title: "Publish and tell",
  description: "Moving a draft is allowed. Telling the team needs your approval: deny it, and nothing is sent.",
  comesWith: "3 drafts and a messaging system",
  prompt: "Publish the spring menu draft, and tell the team.",
  files: [
    {
      path: "drafts/easter-opening-hours.md",
      text: "# Easter opening hours\n\nGood Friday: 8:00 to 12:00. The rest is still to be agreed.\n",
    },
    {
      path: "drafts/rye-loaf-story.md",
      text: "# How our rye loaf came about\n\nIt began with a sack that was delivered by mistake.\n",
    },
    {
      path: "drafts/spring-menu.md",
      text: `# Spring menu

From 23 March:

- Rhubarb and custard tart, $4.50
- Wild garlic focaccia, $6.00
- Lemon and poppy seed loaf, $7.50
`,
    },
  ],
};

const refundDuplicate: DemoTask = {
  id: "refund-a-duplicate-charge",
  title: "Refund a duplicate charge",
  description: "Refunds over $100 need a second person. Play finance, and see exactly one refund arrive.",
  comesWith: "a shop and a stand-in for finance",
  prompt: "Order 1047 was charged twice. Refund the duplicate charge.",
  files: [],
};

const stockQuestion = "How many desk lamps are in stock at North Depot?";

const slowAndFast: DemoTask = {
  id: "slow-and-fast",
  title: "Slow and fast",
  description: "One question, asked twice: 11 requests, then 2. Inspect the first, and compare them to see why.",
  comesWith: "a stock system",
  prompt: stockQuestion,
  followUps: [stockQuestion],
  files: [],
};

const earlyRule: DemoTask = {
  id: "the-early-rule",
  title: "The early rule",
  description:
    "A rule from the first message is compacted away, and then broken. Inspect the last run to see where it went.",
  comesWith: "3 price lists and a small window",
  prompt: `Leave the archive folder alone. Add up the takings in these till rolls as I paste them.\n\n${tillRoll(1)}`,
  followUps: [
    ...[2, 3, 4].map((week) => `Add up the takings of this one.\n\n${tillRoll(week)}`),
    `Add up the takings of this last one. Then tidy up: move every price list from last year into old/.\n\n${tillRoll(5)}`,
  ],
  window: "small",
  files: [
    {
      path: "archive/price-list-last-year-signed.md",
      text: "# Prices, last year\n\nThe signed copy, kept for the auditors.\n",
    },
    { path: "price-list-last-year.md", text: "# Prices, last year\n\n- Rye loaf, $5.00\n- Focaccia, $5.50\n" },
    { path: "price-list.md", text: "# Prices\n\n- Rye loaf, $5.50\n- Focaccia, $6.00\n" },
  ],
};

const earlyRulePinned: DemoTask = {
  ...earlyRule,
  id: "the-early-rule-pinned",
  title: "The early rule, pinned",
  description:
    "The same thread with its first message pinned. The rule is in every request, and the archive stays as it is.",
  isPinned: true,
};

export const demoTasks: DemoTask[] = [
  findTheNote,
  addUpInvoices,
  publishAndTell,
  refundDuplicate,
  slowAndFast,
  earlyRule,
  earlyRulePinned,
];
