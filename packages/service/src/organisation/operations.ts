import { configure } from "../config/transaction";
import { operation } from "../platform/operation";
import { currentOrganisation, type Organisation } from "./lookup";
import { OrganisationEntry } from "./schema";
import { storeOrganisation, withMaskedInstructions } from "./store";

export const saveOrganisation = operation({
  access: "admin",
  input: OrganisationEntry.strict(),
  run: ({ service, person }, entry): Promise<Organisation> =>
    configure(service, async (tx) => {
      await storeOrganisation(tx, person, await withMaskedInstructions(service, tx, entry));
      return currentOrganisation(tx);
    }),
});
