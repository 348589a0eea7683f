import type { ComponentChildren } from "preact";
import { me } from "../api/session";
import type { Account } from "../gen/bura/v1/account_pb";
import { Name } from "../parts/names";
import { link } from "../route";
import { say } from "../words";

export function ChallengeLink({ id }: { id: string }) {
  if (id === me.value?.id) return null;
  return (
    <a class="button" href={link("challenge", id)}>
      {say("social.challenge")}
    </a>
  );
}

interface Props {
  account: Account;
  note?: string;
  children?: ComponentChildren;
}

/** A row of a list of players. */
export function Person({ account, note, children }: Props) {
  return (
    <li>
      <span class="pairing">
        <a href={link("history", account.id)}>
          <Name of={account} />
        </a>
        {note && <small>{note}</small>}
      </span>
      {children ?? <ChallengeLink id={account.id} />}
    </li>
  );
}
