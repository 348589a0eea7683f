"""The list of house rules that clients draw their choices from."""

from bura.v1 import matchmaker_pb2 as api
from bura_rules.house import HOUSE_RULES, HouseRule, house_of, text_of
from bura_rules.variants import RATED_TARGETS, TARGET_RANGE, VARIANTS
from bura_wire.house import house_to_proto
from bura_wire.terms import variant_to_proto


def house_rules_message() -> api.ListHouseRulesResponse:
    return api.ListHouseRulesResponse(
        house_rules=map(_rule_message, HOUSE_RULES.values()),
        min_target=TARGET_RANGE[0],
        max_target=TARGET_RANGE[-1],
        rated_targets=RATED_TARGETS,
    )


def _rule_message(rule: HouseRule) -> api.HouseRule:
    variants = [variant for variant in VARIANTS.values() if rule.is_taken_by(variant)]
    choices = [
        api.HouseRuleChoice(
            value=text_of(value), rules=house_to_proto(house_of(variants[0], {rule.name: value}))
        )
        for value in sorted(rule.values, key=lambda value: value != rule.default)
    ]
    return api.HouseRule(
        name=rule.name,
        description=rule.description,
        variants=map(variant_to_proto, variants),
        choices=choices,
    )
