import { z } from "zod";
import { approvalPath } from "@/ui/paths";
import { limits } from "./limits";
import type { News } from "./queries";

type Item = News["news"][number];

// A person's entry in local storage lists the news that some tab has shown. That it exists is their opt-in.
const storageKey = (personId: string): string => `roundtrip.notified.${personId}`;
const keyOf = ({ id, kind }: Item): string => `${id}.${kind}`;
const changed = "storage";

function readSeen(personId: string): string[] | null {
  try {
    return z.array(z.string()).parse(JSON.parse(localStorage.getItem(storageKey(personId)) ?? ""));
  } catch {
    return null;
  }
}

function writeSeen(personId: string, seen: string[]): void {
  localStorage.setItem(storageKey(personId), JSON.stringify(seen.slice(-limits.seenNewsMax)));
}

export function isNotifying(personId: string): boolean {
  return "Notification" in window && Notification.permission === "granted" && readSeen(personId) !== null;
}

export function watchNotifying(onChange: () => void): () => void {
  window.addEventListener(changed, onChange);
  return () => window.removeEventListener(changed, onChange);
}

/** Resolves to what stands in the way, if anything. `known` is on screen already, and is not announced. */
export async function startNotifying(personId: string, known: Item[]): Promise<string | null> {
  if (!window.isSecureContext) return "Browsers show notifications only for sites on HTTPS.";
  try {
    if ((await Notification.requestPermission()) !== "granted") {
      return "The browser blocks notifications from this site. Allow them in its site settings.";
    }
    // Phones grant the permission, and then refuse this.
    new Notification("Notifications are on", { body: "They come while Roundtrip is open in a tab.", silent: true });
    writeSeen(personId, known.map(keyOf));
  } catch {
    return "This browser cannot show notifications from a page.";
  }
  window.dispatchEvent(new Event(changed));
  return null;
}

export function stopNotifying(personId: string): void {
  localStorage.removeItem(storageKey(personId));
  window.dispatchEvent(new Event(changed));
}

/** Shows what no tab has shown yet. The tag makes one notification of two, should tabs still race. */
export async function announce(personId: string, news: Item[], open: (path: string) => void): Promise<void> {
  if (!isNotifying(personId)) return;
  const fresh = await navigator.locks.request(storageKey(personId), () => {
    const seen = readSeen(personId);
    const unseen = news.filter((item) => seen !== null && !seen.includes(keyOf(item)));
    if (seen && unseen.length > 0) writeSeen(personId, [...seen, ...unseen.map(keyOf)]);
    return unseen;
  });
  for (const { title, path, ...options } of noticesOf(fresh.filter((item) => !isInView(item)))) {
    const notification = new Notification(title, options);
    notification.onclick = () => {
      window.focus();
      notification.close();
      open(path);
    };
  }
}

function isInView({ threadId }: Item): boolean {
  return document.hasFocus() && ["/approvals", `/threads/${threadId}`].includes(window.location.pathname);
}

function noticesOf(news: Item[]): { title: string; body: string; tag: string; path: string }[] {
  if (news.length > limits.notificationsAtOnceMax) {
    const body = [...new Set(news.map(({ tool }) => tool))].join(", ");
    return [{ title: `News about ${news.length} approvals`, body, tag: news.map(keyOf).join(), path: "/approvals" }];
  }
  return news.map((item) => {
    const { id, kind, tool, requester, decider, threadId, isOwn } = item;
    const asker = isOwn ? "Your run is waiting." : `Asked by ${requester}.`;
    const [title = "", body = ""] = {
      asked: [`${tool} needs your approval`, asker],
      reminded: [`${tool} still waits for approval`, asker],
      approved: [`${tool} was approved`, `By ${decider}.`],
      denied: [`${tool} was denied`, `By ${decider}.`],
      expired: [`The request for ${tool} expired`, "Nobody decided in time, so it did not run."],
    }[kind];
    return { title, body, tag: keyOf(item), path: isOwn ? `/threads/${threadId}` : approvalPath(id) };
  });
}
