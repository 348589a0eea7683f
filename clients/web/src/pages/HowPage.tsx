import type { ComponentChildren } from "preact";
import { ask } from "../api/retrying";
import { coach } from "../api/services";
import { CardFace } from "../cards/Card";
import { codeOf, facesOf, POINTS } from "../cards/cards";
import { percent } from "../coach/figures";
import { Variant } from "../gen/bura/v1/game_pb";
import { Awaiting } from "../parts/Problem";
import { VARIANTS } from "../preferences";
import { useQuery } from "../state/query";
import { callName } from "../table/move-words";
import { houseOptions } from "../terms/catalogue";
import { chosenRules } from "../terms/chosen-terms";
import { houseRuleText } from "../terms/differences";
import { type KeyIn, say, sayEnum, sayIfAny } from "../words";
import { englishTexts } from "../words/english";
import { numberText } from "../words/formats";

const STAKES = [2, 3, 4, 5, 6];
const ODDS_VARIANTS = [Variant.THREE_CARD, Variant.FIVE_CARD] as const;

export function HowPage() {
  return (
    <article class="sheet how">
      <h1>{say("pages.titles.how")}</h1>
      <p class="lede">{say("how.lede")}</p>
      <Topic name="cards">
        <div class="values">
          {facesOf("AS 10H KC QD JS 9H").map((card) => (
            <p key={codeOf(card)}>
              <CardFace card={card} /> <b>{POINTS[card.rank]}</b>
            </p>
          ))}
        </div>
      </Topic>
      <Topic name="hand" />
      <Topic name="variants" />
      <Topic name="specials" />
      <Topic name="stakes">
        <Grid
          head={[
            say("how.stakesHead.call"),
            say("how.stakesHead.stake"),
            say("how.stakesHead.chance"),
          ]}
          rows={STAKES.map((stake) => [callName(stake), `×${stake}`, percent(0.5 / stake, 1)])}
        />
      </Topic>
      <Topic name="match" />
      <Topic name="odds">
        <Odds />
      </Topic>
      <Topic name="rulings" />
      <HouseRules />
    </article>
  );
}

type TopicName = {
  [Key in KeyIn<"how">]: Key extends `${infer Name}.title` ? Name : never;
}[KeyIn<"how">];

/** It has the paragraphs that English has, in that order. A `term` leads one, in bold. */
function Topic({ name, children }: { name: TopicName; children?: ComponentChildren }) {
  return (
    <section>
      <h2>{say(`how.${name}.title`)}</h2>
      {Object.keys(englishTexts.how[name].paragraphs).map((key) => {
        const term = sayIfAny(`how.${name}.paragraphs.${key}.term`);
        return (
          <p key={key}>
            {term && <b>{term} </b>}
            {sayIfAny(`how.${name}.paragraphs.${key}.text`)}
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
  const options = houseOptions();
  if (!options.length) return null;
  return (
    <Topic name="house">
      {options.map(({ id, variants }) => {
        const { title, sentence, lang } = houseRuleText(id);
        const only =
          variants.length < VARIANTS.length &&
          variants.map((each) => sayEnum("game.variants", Variant, each));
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
  const columns = ODDS_VARIANTS.map((variant) => ({ variant, deck: chosenRules(variant).deck }));

  const { answer: tables, error } = useQuery(
    (signal) =>
      Promise.all(columns.map((rules) => ask((o) => coach.getOdds({ rules }, o), { signal }))),
    [JSON.stringify(columns)],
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
            {numberText(beaten)} / {numberText(total)}
          </small>
        </span>
      );
    }),
  ]);
  const names = columns.map(({ variant, deck }) =>
    [sayEnum("game.variants", Variant, variant), deck && houseRuleText(`deck=${deck}`).title]
      .filter(Boolean)
      .join(" · "),
  );
  return <Grid head={[say("how.lead"), ...names]} rows={rows ?? []} />;
}
