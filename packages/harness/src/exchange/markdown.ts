import { type JournalEvent, toolOf } from "../journal";

/** Returns a writer to be given the thread's events in order. All that people, models and tools wrote is fenced. */
export function threadAsMarkdown(nameOf: (person: string) => string): (event: JournalEvent) => string {
  const tools = new Map<string, string>();
  const sectionsOf = (event: JournalEvent): string[] => {
    switch (event.type) {
      case "thread.configured":
        return ["## Instructions", fenced(event.instructions)];
      case "message.added":
        return [
          `## Message from ${code(nameOf(event.person))}, ${new Date(event.at).toISOString()}`,
          fenced(event.text),
        ];
      case "request.replied":
        return [
          `### Reply ${event.request}`,
          ...event.blocks.flatMap((block) => {
            if (block.type === "text") return block.text.trim() ? fenced(block.text) : [];
            if (block.type !== "call") return [];
            tools.set(block.id, toolOf(block));
            return [`Call to ${code(toolOf(block))}:`, fenced(block.input, "json")];
          }),
        ];
      case "request.failed":
        return [`### Request ${event.request} failed`, fenced(event.failure.message)];
      case "call.ended":
        return [`Result of ${code(tools.get(event.callId) ?? event.callId)} (${event.status}):`, fenced(event.text)];
      case "context.compacted":
        return [`The context was compacted from about ${event.tokensBefore} tokens to about ${event.tokensAfter}.`];
      case "context.edited":
        return [`${code(nameOf(event.person))} edited the context:`, fenced(JSON.stringify(event.edit), "json")];
      case "thread.forked":
        return [`${code(nameOf(event.person))} forked the thread here. All above is a copy.`];
      case "run.paused":
        return ["The run paused:", fenced(event.message)];
      case "run.ended":
        return [`The run ended as ${event.status}.`, ...(event.message ? [fenced(event.message)] : [])];
      default:
        return [];
    }
  };
  return (event) =>
    sectionsOf(event)
      .map((section) => `${section}\n\n`)
      .join("");
}

export function markdownHead(title: string, agent: string): string {
  return `# ${code(title)}\n\nA Roundtrip thread with the agent ${code(agent)}.\n\n`;
}

function ticksAround(text: string, least: number): string {
  let longest = least - 1;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return "`".repeat(longest + 1);
}

function fenced(text: string, language = "text"): string {
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

function code(text: string): string {
  const ticks = ticksAround(text, 1);
  const padding = ticks.length > 1 ? " " : "";
  return `${ticks}${padding}${text.replace(/\s+/g, " ")}${padding}${ticks}`;
}
