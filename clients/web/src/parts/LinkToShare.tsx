import { useRef, useState } from "preact/hooks";
import { say } from "../words";
import { spoken } from "../words/languages";

/** The whole address of one of our pages, with buttons to copy it and for a phone's share sheet. */
export function LinkToShare({ to, isMain = false }: { to: string; isMain?: boolean }) {
  const field = useRef<HTMLInputElement>(null);
  const [isCopied, setIsCopied] = useState(false);
  const address = new URL(to, location.href).href;
  async function copy() {
    field.current?.select();
    // Over plain HTTP a page has no clipboard, but may still copy what is selected.
    await navigator.clipboard?.writeText(address).catch(() => {});
    setIsCopied(Boolean(navigator.clipboard) || document.execCommand("copy"));
  }
  // Closing the sheet is a rejection too, and Copy is there if it fails.
  const share = () =>
    navigator.share({ title: spoken.value?.siteName, url: address }).catch(() => {});
  const canShare = "share" in navigator;
  return (
    <div class={canShare ? "row link-to-share" : "row joined"}>
      <label class="field">
        <span>{say("pages.sendThisLink")}</span>
        <input ref={field} readOnly value={address} />
      </label>
      <button type="button" class={isMain && !canShare ? "primary" : ""} onClick={copy}>
        {isCopied ? say("pages.copied") : say("pages.copy")}
      </button>
      {canShare && (
        <button type="button" class={isMain ? "primary" : ""} onClick={share}>
          {say("site.share")}
        </button>
      )}
    </div>
  );
}
