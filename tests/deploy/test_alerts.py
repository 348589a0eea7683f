"""The alert rules, under promtool, and their runbook."""

import re

import pytest
import yaml

from tests.deploy.tools import MONITORING, PROMTOOL, output_of
from tests.support.processes import ROOT

pytestmark = pytest.mark.deploy

CASES = ROOT / "tests" / "deploy" / "alert_cases.yaml"
(GROUP,) = yaml.safe_load((MONITORING / "alerts.yaml").read_text())["groups"]
NAMES = [rule["alert"] for rule in GROUP["rules"]]


async def test_each_alert_fires_on_its_trouble_and_none_on_a_healthy_service():
    assert "SUCCESS" in await output_of(PROMTOOL, "test", "rules", CASES)
    shown_firing = re.findall(r'ALERTS\{alertname="(\w+)", alertstate="firing"', CASES.read_text())
    assert set(shown_firing) == set(NAMES)


def test_each_alert_links_to_its_own_entry_in_the_runbook():
    assert (
        re.findall(r"(?m)^## (\w+)$", (ROOT / "docs" / "hosting/runbook.md").read_text()) == NAMES
    )
    for rule in GROUP["rules"]:
        assert rule["annotations"]["runbook"] == f"docs/hosting/runbook.md#{rule['alert'].lower()}"
