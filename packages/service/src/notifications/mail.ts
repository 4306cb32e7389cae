import { once } from "node:events";
import { connect } from "node:net";
import { createTransport } from "nodemailer";
import { untilAborted } from "../platform/waiting";
import type { Mail } from "./mail-text";
import { Undelivered } from "./notice";
import type { MailSettings } from "./schema";

export type MailServer = MailSettings & { password: string | null };

/** Resolves once the server has accepted the mail. */
export async function sendMail(
  server: MailServer,
  { id, to, subject, text }: Mail,
  signal: AbortSignal,
): Promise<void> {
  const { host, port, security, user, password, from } = server;
  // Opened here, because nodemailer has no way to abort a connection of its own.
  const connection = connect({ host, port }).on("error", () => {});
  try {
    await once(connection, "connect", { signal });
    const transport = createTransport({
      ...{ connection, host, port },
      secure: security === "tls",
      // Required, not merely tried: whoever is in between could otherwise strip it, and read the password.
      requireTLS: security === "starttls",
      ignoreTLS: security === "none",
      auth: password === null ? undefined : { user, pass: password },
    });
    const sending = transport.sendMail({
      ...{ subject, text },
      // As objects, so that they are not parsed as lists of names and addresses.
      from: { name: "Roundtrip", address: from },
      to: { name: "", address: to },
      messageId: `<${id}@roundtrip.invalid>`,
      headers: { "Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "All" },
    });
    await untilAborted(sending, signal);
    signal.throwIfAborted();
  } catch (error) {
    throw explain(error, server);
  } finally {
    connection.destroy();
  }
}

interface SmtpFailure extends Partial<Error> {
  code?: string;
  syscall?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

function explain(error: unknown, { host, port }: MailServer): Undelivered {
  const { message = "", code, syscall, command, response = message, responseCode = 0 }: SmtpFailure = Object(error);
  const server = `the mail server at ${host}:${port}`;
  if (error instanceof AggregateError || syscall === "connect" || syscall === "getaddrinfo") {
    return new Undelivered(`Roundtrip could not connect to ${server} (${code}). Check its host and port.`);
  }
  if (code === "EAUTH") return new Undelivered(`The user or password was refused by ${server}: ${response}`);
  if (command === "RCPT TO") {
    return new Undelivered(`The recipient was refused by ${server}: ${response}`, responseCode >= 500);
  }
  if (/certificate/i.test(message)) {
    const fix = "If a private CA issued it, name that CA's PEM file in NODE_EXTRA_CA_CERTS and restart Roundtrip.";
    return new Undelivered(`The certificate of ${server} is not trusted (${message}). ${fix}`);
  }
  if (code === "ETLS" || /SSL routines/.test(message)) {
    return new Undelivered(`TLS could not be set up with ${server}. Check that the security setting suits the port.`);
  }
  return new Undelivered(`The mail was not accepted by ${server}: ${response}`);
}
