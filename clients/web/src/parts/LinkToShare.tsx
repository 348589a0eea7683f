import { useRef, useState } from "preact/hooks";
import { say } from "../words";

/** The whole address of one of our pages, with a button that copies it. */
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
  return (
    <div class="row joined">
      <label class="field">
        <span>{say("pages.sendThisLink")}</span>
        <input ref={field} readOnly value={address} />
      </label>
      <button type="button" class={isMain ? "primary" : ""} onClick={copy}>
        {isCopied ? say("pages.copied") : say("pages.copy")}
      </button>
    </div>
  );
}
