import { useId, useRef } from "preact/hooks";
import { Variant } from "../gen/bura/v1/game_pb";
import { Awaiting } from "../parts/Problem";
import { prefer, preferences } from "../preferences";
import { useAction } from "../state/action";
import { say, sayEnum } from "../words";
import { catalogue, fetchCatalogue, type HouseOption, houseOptions } from "./catalogue";
import { chosenRules } from "./chosen-terms";
import { houseRulesIn, houseRuleText } from "./differences";

/** The button, and the dialog that it opens. A choice takes effect at once. */
export function HouseRulesDialog() {
  const { variant, house } = preferences.value;
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const loading = useAction();
  const count = catalogue.value ? houseRulesIn(chosenRules()).length : house.length;
  const options = houseOptions().filter(({ variants }) => variants.includes(variant));

  function open() {
    dialog.current?.showModal();
    if (!catalogue.value) loading.run(() => fetchCatalogue());
  }
  return (
    <>
      <button type="button" class="house-button" aria-haspopup="dialog" onClick={open}>
        {say("house.button")} {count > 0 && <b>{count}</b>}
      </button>
      <dialog ref={dialog} class="house-dialog" aria-labelledby={heading}>
        <h2 id={heading}>
          {say("house.title")} · {sayEnum("game.variants", Variant, variant)}
        </h2>
        <div class="options">
          {options.map((option) => (
            <Option key={option.id} option={option} />
          ))}
          {catalogue.value ? (
            <p class="quiet">{say("house.whereTheyApply")}</p>
          ) : loading.error ? (
            <p class="problem" role="alert">
              {say("house.notListed")}
            </p>
          ) : (
            loading.isBusy && <Awaiting />
          )}
        </div>
        <form method="dialog" class="row spread">
          <button type="button" onClick={() => prefer({ house: [] })}>
            {say("house.clear")}
          </button>
          <button type="submit" class="primary">
            {say("house.done")}
          </button>
        </form>
      </dialog>
    </>
  );
}

function Option({ option: { id, name } }: { option: HouseOption }) {
  const { house } = preferences.value;
  const { title, sentence, lang } = houseRuleText(id);
  const [titleId, sentenceId] = [useId(), useId()];
  const others = house.filter((each) => !each.startsWith(`${name}=`));
  return (
    <label class="switch" lang={lang}>
      <input
        type="checkbox"
        checked={house.includes(id)}
        aria-labelledby={titleId}
        aria-describedby={sentenceId}
        onChange={(event) =>
          prefer({ house: event.currentTarget.checked ? [...others, id] : others })
        }
      />
      <span>
        <b id={titleId}>{title}</b>
        <small id={sentenceId}>{sentence}</small>
      </span>
    </label>
  );
}
