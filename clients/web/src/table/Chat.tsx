import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { newRequestId, tables } from "../api/services";
import type { Table } from "../gen/bura/v1/table_pb";
import { draftOf, forgetDraft, hasDraft } from "../input/drafts";
import { Form } from "../parts/controls";
import { seatName } from "../parts/names";
import { Problem } from "../parts/Problem";
import { Scroller } from "../parts/Scroller";
import { RelationButtons, useContact } from "../social/RelationButtons";
import { useAction } from "../state/action";
import { say } from "../words";
import type { LiveTable } from "./live-table";
import { inOwnLanguage, phrasesFor } from "./phrases";

const MOST_CHARACTERS = 300;

const reportOn = (table: Table, seat: number) => `report ${table.id} ${seat}`;

interface Props {
  live: LiveTable;
  table: Table;
  /** The other people's seats. */
  company: number[];
}

export function Chat({ live, table, company }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<unknown>();
  const [hasReportDraft] = useState(() => company.some((seat) => hasDraft(reportOn(table, seat))));
  const [wasOpened, setWasOpened] = useState(hasReportDraft);

  const phrasing = useAction();
  const [offersPhrases, setOffersPhrases] = useState(false);
  const draft = draftOf(`chat ${table.id}`);
  useLayoutEffect(() => draft.restore(input.current), []);

  function send(text: string) {
    const request = { tableId: table.id, text, requestId: newRequestId() };
    return ask((options) => tables.sendChat(request, options));
  }
  function sendPhrase(text: string) {
    setOffersPhrases(false);
    phrasing.run(() => send(text));
  }
  async function sendMessage(text: string, form: HTMLFormElement) {
    // Whoever pressed Send is likely to type on, and outside the box those letters are moves.
    input.current?.focus();
    if (!text.trim()) return;
    form.reset();
    forgetDraft(`chat ${table.id}`);
    setError(undefined);
    try {
      await send(text);
    } catch (failure) {
      setError(failure);
      if (input.current) input.current.value ||= text;
    }
  }

  const heard = live.chat.value.filter(({ seat }) => !live.presence.value[seat]?.muted);
  return (
    <section class="panel chat">
      <h2>{say("table.chat")}</h2>
      <Scroller label={say("table.chat")}>
        {table.players.length > 2 && <p class="quiet">{say("table.noTableTalk")}</p>}
        {heard.map(({ number, seat, text }) => (
          <p key={number}>
            <b>
              <bdi>{seatName(table, seat)}</bdi>
            </b>{" "}
            <bdi>{inOwnLanguage(text)}</bdi>
          </p>
        ))}
      </Scroller>
      <div class="row phrases">
        {offersPhrases &&
          phrasesFor(table).map(({ sent, shown }) => (
            <button key={sent} type="button" onClick={() => sendPhrase(sent)}>
              {shown}
            </button>
          ))}
      </div>
      <Form class="row joined" onSend={(field, form) => sendMessage(field("text"), form)}>
        <input
          ref={input}
          onInput={draft.keep}
          name="text"
          maxLength={MOST_CHARACTERS}
          autoComplete="off"
          aria-label={say("table.message")}
          placeholder={say("table.message")}
        />
        <button
          type="button"
          class="smiley"
          aria-label={say("table.quickPhrases")}
          aria-expanded={offersPhrases}
          onClick={() => setOffersPhrases(!offersPhrases)}
        >
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <path d="M2 10a8 8 0 1 0 0-.1M7 8v.5M13 8v.5M6.5 12q3.5 3.5 7 0" />
          </svg>
        </button>
        <button type="submit">{say("table.send")}</button>
      </Form>
      <Problem error={error ?? phrasing.error} />
      <details open={hasReportDraft || undefined} onToggle={() => setWasOpened(true)}>
        <summary>{say("table.muteOrReport")}</summary>
        {wasOpened &&
          company.map((seat) => <PlayerActions key={seat} {...{ live, table, seat }} />)}
      </details>
    </section>
  );
}

function PlayerActions({ live, table, seat }: { live: LiveTable; table: Table; seat: number }) {
  const action = useAction();
  const [report, setReport] = useState<"unasked" | "writing" | "sent">(
    hasDraft(reportOn(table, seat)) ? "writing" : "unasked",
  );
  const draft = draftOf(reportOn(table, seat));
  const relation = useContact(table.players[seat]?.accountId ?? "");
  const muted = !live.presence.value[seat]?.muted;
  const target = { tableId: table.id, seat };
  const mute = () => ask((options) => tables.muteSeat({ ...target, muted }, options));
  async function send(note: string) {
    await ask((options) => tables.reportSeat({ ...target, note }, options));
    forgetDraft(reportOn(table, seat));
    setReport("sent");
  }
  return (
    <fieldset class="neighbour">
      <legend>
        <bdi>{seatName(table, seat)}</bdi>
      </legend>
      <div class="row">
        {!live.presence.value[seat]?.blocked && (
          <button type="button" onClick={() => action.run(mute)}>
            {muted ? say("table.mute") : say("table.unmute")}
          </button>
        )}
        <button type="button" disabled={report !== "unasked"} onClick={() => setReport("writing")}>
          {report === "sent" ? say("table.reported") : say("table.report")}
        </button>
        <RelationButtons {...relation} />
      </div>
      {report === "writing" && (
        <Form class="row joined" onSend={(field) => action.run(() => send(field("note")))}>
          <label class="field">
            <span>{say("table.whatHappened")}</span>
            <input
              ref={draft.restore}
              onInput={draft.keep}
              name="note"
              maxLength={MOST_CHARACTERS}
              autoComplete="off"
            />
          </label>
          <button type="submit">{say("table.send")}</button>
        </Form>
      )}
      <Problem error={action.error} />
    </fieldset>
  );
}
