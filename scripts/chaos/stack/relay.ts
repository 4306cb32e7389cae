import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { type Commit, commitsIn, messagesOf, savedAccordingTo } from "./wire";

/** A commit on its way to Postgres. Those that share its statement share its fate. */
export interface Passage extends Commit {
  /** Lets the statement through, but keeps its answer back. Resolves with whether it was saved. */
  submit(): Promise<boolean>;
  /** Breaks its connection, so that whatever is kept back is lost. */
  sever(): void;
}

/** The commit, or its answer, waits for the promise. */
export type OnCommit = (passage: Passage) => Promise<void>;

export interface Relay {
  /** The database's address, by way of the relay. */
  url: string;
  close(): void;
}

/** Stands between one worker and Postgres, as a network does that can be slow at the worst moment. */
export async function startRelay(databaseUrl: string, onCommit: OnCommit): Promise<Relay> {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port), noDelay: true };
  const clients = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    clients.add(client.once("close", () => clients.delete(client)));
    void carry(client, connect(target), onCommit);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = String((server.address() as AddressInfo).port);

  return {
    url: url.href,
    close() {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}

async function carry(client: Socket, postgres: Socket, onCommit: OnCommit): Promise<void> {
  // Either side may vanish at any time, and all that the other learns of it is that its connection closed.
  client.on("error", () => {});
  postgres.on("error", () => {}).once("close", () => client.end());
  postgres.pipe(client);
  try {
    for await (const messages of messagesOf(client)) {
      const commits = messages.flatMap(commitsIn);
      const bytes = Buffer.concat(messages);
      if (commits.length > 0) await carryCommits(commits, bytes, { client, postgres }, onCommit);
      else postgres.write(bytes);
    }
  } catch (error) {
    if (!client.destroyed) throw error;
  } finally {
    postgres.destroySoon();
  }
}

async function carryCommits(
  commits: Commit[],
  statement: Buffer,
  { client, postgres }: { client: Socket; postgres: Socket },
  onCommit: OnCommit,
): Promise<void> {
  const answer: Buffer[] = [];
  let keep: ((chunk: Buffer) => void) | undefined;
  let sent: Promise<number[]> | undefined;

  const send = (): Promise<number[]> =>
    new Promise((resolve) => {
      if (postgres.destroyed) return resolve([]);
      const lost = (): void => resolve([]);
      keep = (chunk) => {
        answer.push(chunk);
        const saved = savedAccordingTo(Buffer.concat(answer));
        if (saved === null) return;
        postgres.off("close", lost);
        resolve(saved);
      };
      postgres.unpipe(client).on("data", keep).resume();
      postgres.once("close", lost).write(statement);
    });
  const passages = commits.map((commit, place) => ({
    ...commit,
    async submit() {
      sent ??= send();
      return (await sent).includes(place);
    },
    sever: () => void client.destroy(),
  }));
  await Promise.all(passages.map(onCommit));

  if (!keep) return void postgres.write(statement);
  client.write(Buffer.concat(answer));
  postgres.off("data", keep).pipe(client);
}
