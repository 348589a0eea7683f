import { ask } from "./retrying";
import { accounts } from "./services";
import { accessToken, me, noteAcceptedTerms } from "./session";

/** Call it after `becomePlayer`, which may put a new guest in an onlooker's place. */
export function acceptTerms(version: string): Promise<void> {
  return ask(async (options) => {
    await accessToken();
    const accountId = me.value?.id ?? "";
    await accounts.acceptTerms({ version }, options);
    await noteAcceptedTerms(accountId, version);
  });
}
