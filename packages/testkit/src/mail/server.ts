import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { type ParsedMail, simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import type { Authority } from "../network/certificates";

export interface ReceivedMail extends Pick<ParsedMail, "subject" | "text" | "html" | "messageId" | "headers"> {
  /** From the envelope, which is what decides who gets it. */
  recipients: string[];
  user: string | undefined;
  encrypted: boolean;
}

export interface MailServerOptions {
  /** Without it, the server speaks no TLS. */
  tls?: { mode: "starttls" | "tls"; authority: Authority };
  /** Without it, anyone may send. */
  login?: { user: string; password: string };
}

export interface MockMailServer {
  port: number;
  mails: ReceivedMail[];
  /** Every password that was tried, right or wrong. */
  passwords: string[];
  /** Queues SMTP codes. Each refuses one recipient. */
  refuse(...codes: number[]): void;
  close(): Promise<void>;
}

/** Starts a real SMTP server on loopback, which keeps what it is sent. */
export async function startMailServer({ tls, login }: MailServerOptions = {}): Promise<MockMailServer> {
  const mails: ReceivedMail[] = [];
  const passwords: string[] = [];
  const refusals: number[] = [];
  const server = new SMTPServer({
    ...tls?.authority.server,
    secure: tls?.mode === "tls",
    disabledCommands: [...(tls ? [] : ["STARTTLS"]), ...(login ? [] : ["AUTH"])],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth({ username, password }, _session, done) {
      passwords.push(password ?? "");
      if (username === login?.user && password === login?.password) done(null, { user: username });
      // Careless servers do quote what they were sent.
      else done(new Error(`No such login: ${username} ${password}`));
    },
    onRcptTo(_address, _session, done) {
      const responseCode = refusals.shift();
      done(responseCode ? Object.assign(new Error("Not for this mailbox"), { responseCode }) : undefined);
    },
    onData(stream, { envelope, user, secure }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      simpleParser(stream).then(({ subject, text, html, messageId, headers }) => {
        mails.push({ subject, text, html, messageId, headers, recipients, user: user?.toString(), encrypted: secure });
        done();
      }, done);
    },
  });
  // A client that distrusts the certificate hangs up, which is no fault of the server's.
  server.on("error", () => {});
  const listener = server.listen(0, "127.0.0.1");
  await once(listener, "listening");
  return {
    ...{ mails, passwords },
    port: (listener.address() as AddressInfo).port,
    refuse: (...codes) => void refusals.push(...codes),
    close: () => new Promise((closed) => server.close(() => closed())),
  };
}
