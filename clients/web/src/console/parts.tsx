import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { type CallOptions, ConnectError } from "@connectrpc/connect";
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Variant } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { link } from "../route";
import { useAction } from "../state/action";
import { changes, useRead } from "./admin-api";

/** What the last action did. It outlasts the form, which the action may have removed. */
export const outcome = signal("");

export const timeText = (time: Timestamp | undefined) =>
  time
    ? timestampDate(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })
    : "";

/** The name of an enum's value, as words. */
export const wordsOf = (name = "") => name.toLowerCase().replaceAll("_", " ");

export const termsOf = (table: Table | undefined) =>
  [
    wordsOf(Variant[table?.rules?.variant ?? 0]),
    table?.rated ? "rated" : "casual",
    table?.tournament?.name,
  ]
    .filter(Boolean)
    .join(" · ");

export function Failure({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      {ConnectError.from(error).rawMessage}
    </p>
  );
}

export function Loading({ error }: { error: unknown }) {
  return error ? <Failure error={error} /> : <p class="awaiting">Loading…</p>;
}

export function Who({ id, name }: { id?: string; name?: string }) {
  const text = <bdi>{name || id}</bdi>;
  return id ? <a href={link("player", id)}>{text}</a> : text;
}

export function Seats({ table }: { table: Table | undefined }) {
  return (
    <span class="seats">
      {table?.players.map(({ accountId, name }, seat) => (
        <Who key={seat} id={accountId} name={name} />
      ))}
    </span>
  );
}

export function Panel({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="card">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Grid({ heads, rows }: { heads: string[]; rows: ComponentChildren[][] }) {
  if (!rows.length) return <p class="quiet">None.</p>;
  return (
    <table>
      <thead>
        <tr>
          {heads.map((head) => (
            <th key={head}>{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface PagesProps<Page> {
  read(pageToken: string, options: CallOptions): Promise<Page>;
  refreshMs?: number;
  children(page: Page): ComponentChildren;
}

export function Pages<Page extends { nextPageToken: string }>({
  read,
  refreshMs,
  children,
}: PagesProps<Page>) {
  const [trail, setTrail] = useState<string[]>([]);
  const token = trail.at(-1) ?? "";
  const { answer: page, error } = useRead((options) => read(token, options), [token], refreshMs);
  return (
    <>
      {page ? children(page) : <Loading error={error} />}
      <div class="row">
        {token && (
          <button type="button" onClick={() => setTrail(trail.slice(0, -1))}>
            Previous
          </button>
        )}
        {page?.nextPageToken && (
          <button type="button" onClick={() => setTrail([...trail, page.nextPageToken])}>
            Next
          </button>
        )}
      </div>
    </>
  );
}

export type Fields = (name: string) => string;
/** It returns what it did, in a sentence. */
export type Deed = (field: Fields) => Promise<string>;

interface ActProps {
  /** By each button's text. */
  deeds: Record<string, Deed | undefined | false>;
  /** Whether it asks why, for the audit log. */
  why?: string | false;
  children?: ComponentChildren;
}

/** Some fields, and the buttons that act on them. */
export function Act({ deeds, why = "Reason", children }: ActProps) {
  const action = useAction();
  function run(form: HTMLFormElement | null, deed: Deed) {
    if (!form?.reportValidity()) return;
    const data = new FormData(form);
    action.run(async () => {
      outcome.value = "";
      outcome.value = await deed((name) => String(data.get(name) ?? "").trim());
      form.reset();
      changes.value++;
    });
  }
  // No button submits, so Enter in a field sets off none of them.
  return (
    <form class="act" onSubmit={(event) => event.preventDefault()}>
      <div class="fields">
        {children}
        {why && <Input label={why} name="reason" maxLength={200} required />}
      </div>
      <div class="row">
        {Object.entries(deeds).map(
          ([text, deed]) =>
            deed && (
              <button
                key={text}
                type="button"
                disabled={action.isBusy}
                onClick={({ currentTarget }) => run(currentTarget.form, deed)}
              >
                {text}
              </button>
            ),
        )}
      </div>
      <Failure error={action.error} />
    </form>
  );
}

interface InputProps {
  label: string;
  name: string;
  type?: "datetime-local" | "number";
  maxLength?: number;
  required?: boolean;
  defaultValue?: string;
  autoComplete?: string;
}

export function Input({ label, ...input }: InputProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <input {...input} type={input.type as "number"} />
    </label>
  );
}

export function Pick({
  label,
  name,
  options,
}: {
  label: string;
  name: string;
  options: [number, string][];
}) {
  return (
    <label class="field">
      <span>{label}</span>
      <select name={name}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
