import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { lobby } from "../api/services";
import { type Contact, Relation } from "../gen/bura/v1/lobby_pb";
import { getReadyToSit } from "../parts/GuestName";
import { Problem } from "../parts/Problem";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { say } from "../words";

/** What a player is to this one, with a way to change that. */
export function useContact(accountId: string, known?: Contact) {
  const [changed, setChanged] = useState<Contact>();
  const action = useAction();
  const { answer, error } = useQuery(
    async (signal) =>
      known ?? (await ask((o) => lobby.getContact({ accountId }, o), { signal })).contact,
    [accountId],
  );
  const choose = (relation: Relation) =>
    action.run(async () => {
      await getReadyToSit();
      setChanged((await ask((o) => lobby.setRelation({ accountId, relation }, o))).contact);
    });
  return { contact: changed ?? answer, choose, error: action.error ?? error };
}

export function RelationButtons({ contact, choose, error }: ReturnType<typeof useContact>) {
  const toggle = (relation: Relation, on: string, off: string) => (
    <button
      type="button"
      disabled={!contact}
      onClick={() => choose(contact?.relation === relation ? Relation.UNSPECIFIED : relation)}
    >
      {contact?.relation === relation ? off : on}
    </button>
  );
  return (
    <>
      {contact?.relation !== Relation.BLOCK &&
        toggle(Relation.FOLLOW, say("social.follow"), say("social.unfollow"))}
      {toggle(Relation.BLOCK, say("social.block"), say("social.unblock"))}
      <Problem error={error} />
    </>
  );
}
