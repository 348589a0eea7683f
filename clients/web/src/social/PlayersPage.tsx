import { ask } from "../api/retrying";
import { lobby, standings } from "../api/services";
import { isNameless } from "../api/session";
import { type Contact, Relation } from "../gen/bura/v1/lobby_pb";
import { Field, Form } from "../parts/controls";
import { Paged } from "../parts/Paged";
import { Problem } from "../parts/Problem";
import type { Visit } from "../route";
import { useAction } from "../state/action";
import { say } from "../words";
import { Bot, botLister, ONLINE_POLL_MS } from "./OnlineNow";
import { Person } from "./Person";
import { RelationButtons, useContact } from "./RelationButtons";

async function find(name: string, here: Visit): Promise<void> {
  const { account } = await ask((options) => standings.getProfile({ name }, options));
  here.go("history", account?.id ?? "");
}

function Blocked({ contact }: { contact: Contact }) {
  const relation = useContact(contact.account?.id ?? "", contact);
  const isBlocked = relation.contact?.relation === Relation.BLOCK;
  if (!contact.account) return null;
  return (
    <Person account={contact.account} note={isBlocked ? say("social.blocked") : ""}>
      <span class="row">
        <RelationButtons {...relation} />
      </span>
    </Person>
  );
}

function ContactRow({ contact }: { contact: Contact }) {
  const { account, online, relation } = contact;
  if (relation === Relation.BLOCK) return <Blocked contact={contact} />;
  return account ? (
    <Person account={account} note={online ? say("social.online") : say("social.offline")} />
  ) : null;
}

export function PlayersPage() {
  const action = useAction();
  return (
    <section class="sheet">
      <h1>{say("pages.titles.players")}</h1>
      <Form class="row joined" onSend={(field) => action.run((here) => find(field("name"), here))}>
        <Field label={say("social.registeredName")} name="name" maxLength={40} required />
        <button type="submit">{say("social.find")}</button>
      </Form>
      <Problem error={action.error} />
      <h2>{say("social.contacts")}</h2>
      {isNameless() ? (
        <p class="quiet">{say("social.noContacts")}</p>
      ) : (
        <Paged
          name="contacts"
          refreshMs={ONLINE_POLL_MS}
          fetch={(pageToken, signal) =>
            ask((o) => lobby.listContacts({ pageToken }, o), { signal })
          }
        >
          {({ contacts }) => (
            <ul class="list">
              {!contacts.length && <li class="quiet">{say("social.noContacts")}</li>}
              {contacts.map((contact) => (
                <ContactRow key={contact.account?.id} contact={contact} />
              ))}
            </ul>
          )}
        </Paged>
      )}
      <h2>{say("social.botsOnline")}</h2>
      <Paged
        name="bots"
        refreshMs={ONLINE_POLL_MS}
        fetch={(pageToken, signal) =>
          ask((o) => botLister().listBots({ pageToken }, o), { signal })
        }
      >
        {({ bots }) => (
          <ul class="list">
            {!bots.length && <li class="quiet">{say("social.noBots")}</li>}
            {bots.map((bot) => (
              <Bot key={bot.account?.id} bot={bot} />
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}
