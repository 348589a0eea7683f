"""The typed fields of Rules, against the one definition of the house rules."""

import pytest

from bura.v1 import game_pb2
from bura_rules.house import HOUSE_RULES, house_of
from bura_rules.variants import VARIANTS, Rules
from bura_wire.terms import rules_from_proto, rules_to_proto

FIELDS = game_pb2.Rules.DESCRIPTOR.fields_by_name


def test_the_fields_are_the_house_rules():
    assert set(FIELDS) == {"variant", "target", "sukhoi", "no_raises", *HOUSE_RULES}


@pytest.mark.parametrize("rule", HOUSE_RULES.values(), ids=HOUSE_RULES)
def test_a_field_has_its_rules_type_and_carries_each_value(rule):
    field = FIELDS[rule.name]
    types = {bool: field.TYPE_BOOL, int: field.TYPE_UINT32, str: field.TYPE_ENUM}
    assert field.type == types[type(rule.default)]
    if field.enum_type:
        assert len(field.enum_type.values) == len(rule.values) + 1
    for variant in filter(rule.is_taken_by, VARIANTS.values()):
        for value in rule.values:
            rules = Rules(variant, house=house_of(variant, {rule.name: value}))
            message = rules_to_proto(rules)
            assert rules_from_proto(message) == rules
            assert bool(getattr(message, rule.name)) == (value != rule.default)
