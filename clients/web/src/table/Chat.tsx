import { useRef, useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { newRequestId, tables } from "../api/services";
import type { Table } from "../gen/bura/v1/table_pb";
import { Field, Form } from "../parts/controls";
import { useAction } from "../parts/hooks";
import { seatName } from "../parts/names";
import { Problem } from "../parts/Problem";
import { Scroller } from "../parts/Scroller";
import { RelationButtons, useContact } from "../social/RelationButtons";
import { say } from "../words";
import type { LiveTable } from "./live-table";

const MOST_CHARACTERS = 300;

interface Props {
  live: LiveTable;
  table: Table;
  /** The other people's seats. */
  company: number[];
}

export function Chat({ live, table, company }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<unknown>();
  const [wasOpened, setWasOpened] = useState(false);

  async function sendMessage(text: string, form: HTMLFormElement) {
    // Whoever pressed Send is likely to type on, and outside the box those letters are moves.
    input.current?.focus();
    if (!text.trim()) return;
    const request = { tableId: table.id, text, requestId: newRequestId() };
    form.reset();
    setError(undefined);
    try {
      await ask((options) => tables.sendChat(request, options));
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
            <bdi>{text}</bdi>
          </p>
        ))}
      </Scroller>
      <Form class="row joined" onSend={(field, form) => sendMessage(field("text"), form)}>
        <input
          ref={input}
          name="text"
          maxLength={MOST_CHARACTERS}
          autoComplete="off"
          aria-label={say("table.message")}
          placeholder={say("table.message")}
        />
        <button type="submit">{say("table.send")}</button>
      </Form>
      <Problem error={error} />
      <details onToggle={() => setWasOpened(true)}>
        <summary>{say("table.muteOrReport")}</summary>
        {wasOpened &&
          company.map((seat) => <PlayerActions key={seat} {...{ live, table, seat }} />)}
      </details>
    </section>
  );
}

function PlayerActions({ live, table, seat }: { live: LiveTable; table: Table; seat: number }) {
  const action = useAction();
  const [report, setReport] = useState<"unasked" | "writing" | "sent">("unasked");
  const relation = useContact(table.players[seat]?.accountId ?? "");
  const muted = !live.presence.value[seat]?.muted;
  const target = { tableId: table.id, seat };
  const mute = () => ask((options) => tables.muteSeat({ ...target, muted }, options));
  async function send(note: string) {
    await ask((options) => tables.reportSeat({ ...target, note }, options));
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
          <Field label={say("table.whatHappened")} name="note" maxLength={MOST_CHARACTERS} />
          <button type="submit">{say("table.send")}</button>
        </Form>
      )}
      <Problem error={action.error} />
    </fieldset>
  );
}
