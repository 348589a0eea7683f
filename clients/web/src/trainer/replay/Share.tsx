import { useState } from "preact/hooks";
import { ask } from "../../api/retrying";
import { standings } from "../../api/services";
import { LinkToShare } from "../../parts/LinkToShare";
import { Problem } from "../../parts/Problem";
import { link } from "../../route";
import { useAction } from "../../state/action";
import { say } from "../../words";
import type { Place } from "./place";

/** Makes a link that needs no account: to one position if `place` is given, or else to the match. */
export function Share({ tableId, place }: { tableId: string; place?: Place }) {
  const action = useAction();
  const [code, setCode] = useState("");
  async function create() {
    const request = { tableId, hand: place?.hand, moves: place?.moves };
    // A match reaches the database a moment after its end.
    const asking = { despite: ["TABLE_NOT_FOUND"] };
    const { share } = await ask((options) => standings.createShare(request, options), asking);
    setCode(share?.code ?? "");
  }
  async function withdraw() {
    await ask((options) => standings.withdrawShare({ code }, options));
    setCode("");
  }
  return (
    <div class={code ? "share made" : "share"}>
      {code && <LinkToShare to={link("shared", code)} />}
      {code && <small>{say("trainer.sharing.shows")}</small>}
      <button
        type="button"
        disabled={action.isBusy}
        onClick={() => action.run(code ? withdraw : create)}
      >
        {code
          ? say("trainer.sharing.withdraw")
          : place
            ? say("trainer.sharing.position")
            : say("trainer.sharing.match")}
      </button>
      <Problem error={action.error} />
    </div>
  );
}
