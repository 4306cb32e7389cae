import { rename, writeFile } from "node:fs/promises";
import { adoptSecret, findPeers, isRightSecret, rotateSecret, type Service } from "@roundtrip/service";
import { withAnySecret, withCurrentDatabase, wrongSecret } from "../backend";
import type { Context } from "../context";
import { randomSecret, secretFile } from "../data-folder";
import { Failure } from "../failure";
import { readIfPresent } from "../files";
import { secretCharsMin } from "../limits";

export async function rotate(context: Context): Promise<void> {
  const { variables, dataDir } = context.config;
  const { ROUNDTRIP_SECRET: isSet, ROUNDTRIP_NEW_SECRET: given } = variables;
  if (given === undefined ? isSet : given.trim() !== given || given.length < secretCharsMin) {
    throw new Failure(
      `Set ROUNDTRIP_NEW_SECRET to a random text of at least ${secretCharsMin} characters, with no space at its ends.`,
    );
  }
  const draft = `${secretFile(dataDir)}.next`;
  await alone(context, async (service) => {
    const { db, settings } = service;
    if (await isRightSecret(db, settings.secret)) {
      const next = given ?? randomSecret();
      if (next === settings.secret) throw new Failure("The new secret is the same as the present one; choose another.");
      // On disk before the database needs it, so that no crash can lose it.
      if (!isSet) await writeFile(draft, `${next}\n`, { mode: 0o600, flush: true });
      const { resealed, unreadable } = await rotateSecret(service, next);
      console.log(
        `Stored credentials encrypted anew: ${resealed}. Everyone must sign in again; API tokens still work.`,
      );
      if (unreadable > 0) console.error(`Warning: ${unreadable} were already unreadable, and must be entered again.`);
    } else {
      const earlier = isSet ? given : (await readIfPresent(draft))?.trim();
      if (!earlier || !(await isRightSecret(db, earlier))) throw new Failure(wrongSecret);
      console.log("An earlier rotation had got as far as the database, and its secret stands.");
    }
    if (isSet) return console.log("Now give every process the new secret as ROUNDTRIP_SECRET.");
    await rename(draft, secretFile(dataDir));
    console.log(`The new secret is in ${secretFile(dataDir)}. Backups made before now need the former one.`);
  });
}

export async function adopt(context: Context): Promise<void> {
  const outcome = await alone(context, adoptSecret);
  console.log(
    outcome === "adopted"
      ? "The database now uses the present secret. Enter every key, header and secret again: `roundtrip doctor` lists them."
      : "The present secret is already the right one",
  );
}

/** A process that went on with the former secret would store credentials that no other can read. */
function alone<T>(context: Context, use: (service: Service) => Promise<T>): Promise<T> {
  return withCurrentDatabase(context, (variables) =>
    withAnySecret(variables, async (service) => {
      if ((await findPeers(service)).length === 0) return use(service);
      throw new Failure("Roundtrip is running on this database; stop every web process and worker first.");
    }),
  );
}
