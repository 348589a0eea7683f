import { timestampDate } from "@bufbuild/protobuf/wkt";
import { type Sanction, SanctionKind } from "../gen/bura/v1/notice_pb";
import { say, sayEnum } from "../words";
import { dayText } from "../words/formats";
import { isolated } from "./names";

/** What, until when and why. */
export function withTerms(what: string, until: Date | undefined, reason = ""): string {
  const time = until?.toTimeString().slice(0, 5) ?? "";
  const end = until && say("social.host.until", { day: dayText(until), time });
  const why = reason && say("social.host.reason", { reason: isolated(reason) });
  return [what, end, why].filter(Boolean).join(" ");
}

export function sanctionText({ kind, endsAt, reason, newName }: Sanction): string {
  const what =
    kind === SanctionKind.RENAME
      ? say("social.host.renamed", { name: isolated(newName) })
      : sayEnum("social.host.sanctions", SanctionKind, kind);
  return withTerms(what, endsAt && timestampDate(endsAt), reason);
}
