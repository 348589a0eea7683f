import { ConnectError } from "@connectrpc/connect";
import { useLayoutEffect, useRef } from "preact/hooks";
import { acceptedVersion, answerTerms } from "../parts/consent";
import { Awaiting, Problem } from "../parts/Problem";
import { pagePath } from "../site";
import { useQuery } from "../state/query";
import { say } from "../words";
import { spoken } from "../words/languages";
import { language } from "../words/texts";

/** As a document, since the page's security policy lets no script turn a string into HTML. */
function fetchArticle(path: string): Promise<Element> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("GET", path);
    request.responseType = "document";
    request.timeout = 15_000;
    request.onloadend = () => {
      const article = request.responseXML?.querySelector("article");
      if (!article) return reject(new ConnectError("The terms did not come."));
      for (const link of article.querySelectorAll("a")) link.target = "_blank";
      resolve(article);
    };
    request.send();
  });
}

export function TermsDialog() {
  return answerTerms.value ? <OpenDialog answer={answerTerms.value} /> : null;
}

function OpenDialog({ answer }: { answer(isAccepted: boolean): void }) {
  const [dialog, text] = [useRef<HTMLDialogElement>(null), useRef<HTMLElement>(null)];
  const path = pagePath("terms", language.value);
  const { answer: article, error, retry } = useQuery(() => fetchArticle(path), [path]);
  const { terms: title, privacy } = spoken.value?.pages ?? {};
  useLayoutEffect(() => {
    dialog.current?.showModal();
    const leave = () => answer(false);
    addEventListener("hashchange", leave);
    return () => removeEventListener("hashchange", leave);
  }, []);
  useLayoutEffect(() => {
    if (article) text.current?.replaceChildren(article);
  }, [article]);
  return (
    <dialog
      ref={dialog}
      class="house-dialog terms-dialog"
      aria-label={title}
      onClose={() => answer(false)}
    >
      {acceptedVersion() && <p class="quiet">{say("site.terms.changed")}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section ref={text} class="options" tabIndex={0} aria-label={title} />
      {!article && !error && <Awaiting />}
      <Problem error={error} />
      {privacy && (
        <a href={pagePath("privacy", language.value)} target="_blank" rel="noreferrer">
          {privacy}
        </a>
      )}
      <div class="row spread">
        <button type="button" onClick={() => answer(false)}>
          {say("site.terms.decline")}
        </button>
        {error ? (
          <button type="button" onClick={retry}>
            {say("pages.retry")}
          </button>
        ) : (
          <button type="button" class="primary" disabled={!article} onClick={() => answer(true)}>
            {say("site.terms.accept")}
          </button>
        )}
      </div>
    </dialog>
  );
}
