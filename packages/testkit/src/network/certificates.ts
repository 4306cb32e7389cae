import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { isIP } from "node:net";
import path from "node:path";
import { createServer } from "node:tls";
import { promisify } from "node:util";
import { type Listener, listenOnLoopback, splice } from "./listen";

export interface Authority {
  /** The CA's certificate, for NODE_EXTRA_CA_CERTS. */
  file: string;
  /** A server's key, and its certificate from this CA. */
  server: { key: Buffer; cert: Buffer };
}

/** Makes a private CA in `folder` with the `openssl` command, and one certificate for all of `names`. */
export async function createAuthority(folder: string, names: string[]): Promise<Authority> {
  const openssl = (args: string): Promise<unknown> => promisify(execFile)("openssl", args.split(" "), { cwd: folder });
  const inside = (name: string): string => path.join(folder, name);
  const alternatives = names.map((name) => `${isIP(name) ? "IP" : "DNS"}:${name}`).join();
  await writeFile(inside("extensions"), `[ca]\nbasicConstraints=CA:true\n[server]\nsubjectAltName=${alternatives}\n`);

  const signers = { ca: "-signkey ca.key", server: "-CA ca.pem -CAkey ca.key -set_serial 2" };
  for (const [name, signer] of Object.entries(signers)) {
    await openssl(`ecparam -genkey -name prime256v1 -out ${name}.key`);
    await openssl(`req -new -key ${name}.key -subj /CN=test-${name} -out ${name}.csr`);
    await openssl(
      `x509 -req -sha256 -in ${name}.csr ${signer} -extfile extensions -extensions ${name} -out ${name}.pem`,
    );
  }
  const server = { key: await readFile(inside("server.key")), cert: await readFile(inside("server.pem")) };
  return { file: inside("ca.pem"), server };
}

/** Puts TLS in front of a plain server on loopback. */
export function startTlsFront({ server }: Authority, port: number): Promise<Listener> {
  return listenOnLoopback(createServer(server, (socket) => splice(socket, port)));
}
