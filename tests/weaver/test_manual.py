import re
from pathlib import Path

from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.rulebooks import RULEBOOKS, SHARED
from rollbook_domain.weaver.settings import SETTINGS
from rollbook_domain.weaver.tags import KNOWN_TAGS
from tests.support.play import Play

DOCS = Path(__file__).parents[2] / "docs"


def test_the_rules_page_names_every_setting_move_and_tag(table):
    page = (DOCS / "weaver.md").read_text(encoding="utf-8")
    names = [*SETTINGS, *KNOWN_TAGS, *(move.name for move in table.game.moves.values())]
    assert [name for name in names if name not in page] == []


def test_the_guides_example_is_a_game_that_plays(monkeypatch):
    guide, example = (DOCS / "rulesets.md").read_text(encoding="utf-8"), {"Play": Play}
    rules, test = re.findall(r"```py\w*\n(.*?)```", guide, re.DOTALL)
    exec(rules, example)
    monkeypatch.setitem(RULEBOOKS, "coins", Rulebook(example["RULESET"], SHARED))
    exec(test, example)
    assert example["table"].view().game.luck == 1
