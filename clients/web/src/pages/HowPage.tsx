import type { ComponentChildren } from "preact";
import { ask } from "../api/retrying";
import { coach } from "../api/services";
import { CardFace } from "../cards/Card";
import { codeOf, facesOf, POINTS } from "../cards/cards";
import { percent } from "../coach/figures";
import { Variant } from "../gen/bura/v1/game_pb";
import { useAnswer } from "../parts/hooks";
import { Awaiting } from "../parts/Problem";
import { VARIANTS } from "../preferences";
import { chosenRules } from "../terms/asking";
import { houseOptions } from "../terms/catalogue";
import { houseRuleText } from "../terms/differences";
import { words } from "../words";

const STAKES = [2, 3, 4, 5, 6];
const ODDS_VARIANTS = [Variant.THREE_CARD, Variant.FIVE_CARD] as const;

export function HowPage() {
  const w = words.value;
  const { how } = w;
  return (
    <article class="sheet how">
      <h1>{w.pages.how}</h1>
      <p class="lede">{how.lede}</p>
      <Topic {...how.cards}>
        <div class="values">
          {facesOf("AS 10H KC QD JS 9H").map((card) => (
            <p key={codeOf(card)}>
              <CardFace card={card} /> <b>{POINTS[card.rank]}</b>
            </p>
          ))}
        </div>
      </Topic>
      <Topic {...how.hand} />
      <Topic {...how.variants} />
      <Topic {...how.specials} />
      <Topic {...how.stakes}>
        <Grid
          head={how.stakesHead}
          rows={STAKES.map((stake) => [w.calls[stake], `×${stake}`, percent(0.5 / stake, 1)])}
        />
      </Topic>
      <Topic {...how.match} />
      <Topic {...how.odds}>
        <Odds />
      </Topic>
      <Topic {...how.rulings} />
      <HouseRules />
    </article>
  );
}

interface TopicProps {
  title: string;
  /** Paragraphs. One that starts "Word: " is led by that word in bold. */
  text: string[];
  children?: ComponentChildren;
}

function Topic({ title, text, children }: TopicProps) {
  return (
    <section>
      <h2>{title}</h2>
      {text.map((paragraph) => {
        const [, term, rest] = /^(?:([^:.,]{1,22}): )?(.*)$/.exec(paragraph) ?? [];
        return (
          <p key={paragraph}>
            {term && <b>{term}. </b>}
            {rest}
          </p>
        );
      })}
      {children}
    </section>
  );
}

function Grid({ head, rows }: { head: (string | undefined)[]; rows: ComponentChildren[][] }) {
  return (
    <table>
      <thead>
        <tr>
          {head.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {[...cells.entries()].map(([column, cell]) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function HouseRules() {
  const w = words.value;
  const options = houseOptions();
  if (!options.length) return null;
  return (
    <Topic {...w.how.house}>
      {options.map(({ id, variants }) => {
        const { title, sentence, lang } = houseRuleText(id);
        const only = variants.length < VARIANTS.length && variants.map((each) => w.variants[each]);
        return (
          <p key={id}>
            <span lang={lang}>
              <b>{title}.</b> {sentence}
            </span>{" "}
            {only && <small>({only.join(", ")})</small>}
          </p>
        );
      })}
    </Topic>
  );
}

/** For the deck that the visitor has chosen. No other house rule changes the odds. */
function Odds() {
  const w = words.value;
  const columns = ODDS_VARIANTS.map((variant) => ({ variant, deck: chosenRules(variant).deck }));
  // Given `rules` alone, a coach from before house rules refuses, and cannot count the wrong deck.
  const requests = columns.map((rules) => (rules.deck ? { rules } : { variant: rules.variant }));
  const { answer: tables, error } = useAnswer(
    (signal) =>
      Promise.all(requests.map((request) => ask((o) => coach.getOdds(request, o), { signal }))),
    JSON.stringify(columns),
  );
  if (!tables) return <Awaiting error={error} />;
  const rows = tables[0]?.leads.map(({ lead }) => [
    lead,
    ...tables.map(({ leads, total }) => {
      const beaten = leads.find((each) => each.lead === lead)?.beaten ?? 0;
      return (
        <span key={total}>
          {percent(beaten / total, 1)}{" "}
          <small>
            {w.number(beaten)} / {w.number(total)}
          </small>
        </span>
      );
    }),
  ]);
  const names = columns.map(({ variant, deck }) =>
    [w.variants[variant], deck && houseRuleText(`deck=${deck}`).title].filter(Boolean).join(" · "),
  );
  return <Grid head={[w.how.lead, ...names]} rows={rows ?? []} />;
}
