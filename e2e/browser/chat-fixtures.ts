import { test as base, expect, type Locator, type Page } from "@playwright/test";
import {
  type MockAnthropic,
  type MockConnector,
  type Step,
  says,
  startMockAnthropic,
  startMockConnector,
} from "@roundtrip/testkit";
import { type Site, startSite } from "../site";
import { collectViolations } from "./violations";

const person = { email: "admin@example.com", password: "a long password" };

/** The parts of the Chat screen, as a person finds them. */
export class Chat {
  readonly box: Locator;
  readonly log: Locator;
  readonly panel: Locator;
  readonly threads: Locator;
  readonly dialog: Locator;

  constructor(
    readonly page: Page,
    readonly violations: readonly string[] = [],
  ) {
    this.box = page.getByRole("textbox", { name: "Message" });
    this.log = page.getByRole("log", { name: "Conversation" });
    this.panel = page.getByRole("complementary", { name: "Requests and files" });
    this.threads = page.getByRole("navigation", { name: "Threads" });
    this.dialog = page.getByRole("dialog");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async send(text: string): Promise<void> {
    await this.box.fill(text);
    await this.box.press("Enter");
    await expect(this.log).toContainText(text.slice(0, 20));
  }

  /** Headless tabs all count as visible, whichever is in front. */
  async setVisibility(state: "visible" | "hidden"): Promise<void> {
    await this.page.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, state);
  }

  async choose(what: "files" | "a folder", files: Parameters<Locator["setInputFiles"]>[0]): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Add files").click();
    await this.page.getByRole("menuitem", { name: `Choose ${what}` }).click();
    await (await chooser).setFiles(files);
  }
}

/** Someone else, on a phone of their own. */
export async function signIn(browser, url, { email, password }) {
  const chat = new Chat(await browser.newPage({ viewport: { width: 390, height: 800 } }));
  await chat.page.goto(`${url}/sign-in`);
  await expect(chat.button("Sign in")).toBeEnabled();
  await chat.page.getByLabel("Email").fill(email);
  await chat.page.getByLabel("Password").fill(password);
  await chat.button("Sign in").click();
  return chat;
}

export function textFile(name: string, text: string): { name: string; mimeType: string; buffer: Buffer } {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

/** Holds a mock reply in mid-stream until `open` is called. */
export function gate(): { opened: Promise<void>; open(): void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

export const words = Array.from({ length: 100 }, (_, index) => `w${`${index}`.padStart(2, "0")} `);

export function heldAtFifty(next: Promise<void>): Step {
  return says(words.join(""), { chunkChars: 4, fault: { after: 50, next } });
}

interface Fixtures {
  mock: MockAnthropic;
  shop: MockConnector;
  /** Where `chat` signs in: the shared product, unless a test brings its own. */
  site: Pick<Site, "url" | "apply">;
  chat: Chat;
}

function shopAt(baseUrl: string): object {
  const input = { type: "object", properties: { order: { type: "string" } }, required: ["order"] };
  const tool = (name: string) => ({ name, description: name, method: "POST", path: `/${name}`, input });
  return { name: "shop", kind: "http", baseUrl, tools: [tool("refund"), tool("ship")] };
}

/** An omitted password is kept, and a given one would be hashed for each test. */
const withPassword = new WeakSet<object>();

/** `chat` is a new thread, signed in. Its agents talk to the test's own `mock`, which must refuse nothing. */
export const test = base.extend<Fixtures, { product: Site }>({
  viewport: { width: 1440, height: 900 },

  product: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const product = await startSite();
      await use(product);
      await product.stop();
    },
    { scope: "worker" },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: as above
  async mock({}, use) {
    const mock = await startMockAnthropic();
    await use(mock);
    await mock.close();
    expect(mock.refused).toEqual([]);
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  async shop({}, use) {
    const shop = await startMockConnector();
    await use(shop);
    await shop.close();
  },

  site: ({ product }, use) => use(product),

  async chat({ page, site, mock, shop }, use) {
    // A name of its own, because a 429 rests a provider for longer than a test lasts.
    const provider = `mock-${new URL(mock.url).port}`;
    const model = `${provider}/claude-sonnet-5-6`;
    const config = {
      providers: [{ name: provider, baseUrl: mock.url, apiKey: mock.apiKey, models: [{ id: "claude-sonnet-5-6" }] }],
      users: [{ ...(withPassword.has(site) ? { email: person.email } : person), role: "admin" }],
      connectors: [shopAt(shop.url)],
      agents: [
        { name: "support", model, tools: ["shop.*"] },
        { name: "helper", model, tools: ["files"] },
        { name: "hasty", model, tools: ["files"], limits: { requests: 1 } },
      ],
      rules: [
        { name: "no-deleting", tool: "delete_file", effect: "deny" },
        { name: "refunds", tool: "shop.refund", effect: "ask", reason: "Refunds move money." },
        { name: "shipping", tool: "shop.ship", effect: "allow" },
      ],
    };
    await site.apply(JSON.stringify(config));
    withPassword.add(site);
    const crashes: Error[] = [];
    page.on("pageerror", (error) => crashes.push(error));
    const violations = await collectViolations(page);

    const auth = `${site.url}/api/auth`;
    const csrf = await (await page.request.get(`${auth}/csrf`)).json();
    await page.request.post(`${auth}/callback/credentials`, { form: { ...csrf, ...person, json: "true" } });
    await page.goto(site.url);
    await page.getByRole("combobox", { name: "Agent" }).selectOption("helper");

    await use(new Chat(page, violations));
    expect([...crashes, ...violations]).toEqual([]);
  },
});

/** For a test that changes what everyone shares, or counts on finding nothing of anyone else's. */
export const testAlone = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async site({}, use) {
    const site = await startSite();
    await use(site);
    await site.stop();
  },
});
