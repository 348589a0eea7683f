import { useLayoutEffect, useState } from "preact/hooks";
import { isNameless, me } from "../api/session";
import { Sun } from "../cards/Card";
import { Variant } from "../gen/bura/v1/game_pb";
import { Choice, Switch } from "../parts/controls";
import { shownName } from "../parts/names";
import { prefer, preferences, VARIANTS } from "../preferences";
import { link, route } from "../route";
import { site } from "../site";
import { useQuery } from "../state/query";
import { catalogue, fetchCatalogue } from "../terms/catalogue";
import { SUKHOI_SCORE } from "../terms/chosen-terms";
import { fixedTerms } from "../terms/fixed-terms";
import { HouseRulesDialog } from "../terms/HouseRulesDialog";
import { TargetChoice } from "../terms/TargetChoice";
import { termsText } from "../terms/terms-text";
import { PAGES_WITH_SET_TERMS } from "../trainer/on-demand";
import { say, sayEnum } from "../words";
import { spoken } from "../words/languages";
import { LanguageChoice } from "./LanguageChoice";

const PAGES = [
  "",
  "tournaments",
  "learn",
  "watch",
  "players",
  "leaders",
  "history",
  "how",
] as const;
const PAGES_WITH_OWN_TERMS = [
  "account",
  "table",
  "queue",
  "seat",
  "join",
  "tournaments",
  "tournament",
  ...PAGES_WITH_SET_TERMS,
];
const MOST_RULES_NAMED = 2;
const SHORT_NAME = 8;

function VariantChoice() {
  return (
    <Choice
      label={say("game.variant")}
      options={VARIANTS.map((variant) => [variant, sayEnum("game.variants", Variant, variant)])}
      value={preferences.value.variant}
      onChange={(variant) => prefer({ variant })}
    />
  );
}

function Terms() {
  const { target } = preferences.value;
  const { page, id } = route.value;
  // The standard game needs no catalogue, so a failure only waits for the next page.
  useQuery(async (signal) => catalogue.value ?? fetchCatalogue(signal), [route.value]);
  if (fixedTerms.value || PAGES_WITH_OWN_TERMS.includes(page) || (page === "watch" && id)) {
    const { rules, rated, practice, tournament } = fixedTerms.value ?? {};
    return (
      <p class="terms fixed">
        {tournament && `${say("tournaments.one")} · `}
        {practice && `${say("advice.practice")} · `}
        {termsText(rules, rated ?? false, MOST_RULES_NAMED)}
      </p>
    );
  }
  return (
    <div class="terms">
      <VariantChoice />
      <HouseRulesDialog />
      <TargetChoice />
      <Switch name="sukhoi" label={say("game.sukhoi")} disabled={target <= SUKHOI_SCORE} />
    </div>
  );
}

export function TopBar() {
  const [openAt, setOpenAt] = useState<unknown>();
  const isMenuOpen = openAt === route.value;
  useLayoutEffect(() => {
    if (!isMenuOpen) return;
    const closeIfOutside = ({ target }: Event) =>
      (target as Element).closest(".menu, nav") || setOpenAt(undefined);
    const closeOnEscape = ({ key }: KeyboardEvent) => key === "Escape" && setOpenAt(undefined);
    addEventListener("pointerdown", closeIfOutside);
    addEventListener("keydown", closeOnEscape);
    return () => {
      removeEventListener("pointerdown", closeIfOutside);
      removeEventListener("keydown", closeOnEscape);
    };
  }, [isMenuOpen]);
  const name = spoken.value?.siteName ?? "";
  const entry = (page: string, text: string | undefined) => (
    <a
      key={page}
      href={link(page)}
      aria-current={route.value.page === page ? "page" : undefined}
      onClick={() => setOpenAt(undefined)}
    >
      <bdi>{text}</bdi>
    </a>
  );
  return (
    <header class="top-bar">
      <a class={name.length > SHORT_NAME ? "brand long" : "brand"} href="#/">
        {site.logo ? (
          <img src={site.logo} alt="" />
        ) : (
          <svg viewBox="-25 -25 50 50" aria-hidden="true">
            <Sun />
          </svg>
        )}
        <span>{name}</span>
      </a>
      <Terms />
      <LanguageChoice />
      <button
        type="button"
        class="menu"
        aria-label={say("pages.menu")}
        aria-expanded={isMenuOpen}
        onClick={() => setOpenAt(isMenuOpen ? undefined : route.value)}
      >
        <svg viewBox="0 0 20 20" aria-hidden="true">
          <path d="M3 5h14M3 10h14M3 15h14" />
        </svg>
      </button>
      <nav class={isMenuOpen ? "open" : ""}>
        {PAGES.map((page) => entry(page, say(`pages.titles.${page || "play"}`)))}
        {entry("account", isNameless() ? say("account.signIn") : shownName(me.value?.name))}
      </nav>
    </header>
  );
}
