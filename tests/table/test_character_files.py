import json

import msgspec
import pytest

from rollbook_domain.core.refusals import Refusal
from rollbook_domain.table.character_files import command_to_load, saved
from tests.support.play import Play, as_json

READY = {"rebels": {"calling": "mage"}, "weaver": {"template": "deadeye"}}


def file_of(play, seat=None):
    member = list(play.table.cast)[-1]
    return saved(play.rulebook.ruleset, play.table, play.game, seat or play.ana, member)


def made(ruleset):
    play = Play(ruleset)
    play.when({"type": "take_ready_made", **READY[ruleset]}, play.ana)
    return play


def load(ruleset, content):
    play = Play(ruleset)
    play.when(command_to_load(play.rulebook.ruleset, content), play.ana)
    return play


@pytest.mark.parametrize("ruleset", READY)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_loads_however_an_editor_saved_it(ruleset, encoding):
    file = msgspec.structs.replace(file_of(made(ruleset)), name="Ünal 🎲")
    text = json.dumps(as_json(file), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert file_of(load(ruleset, text.encode(encoding))) == file


@pytest.mark.parametrize(
    ("ruleset", "path", "value", "saying"),
    [
        ("rebels", "format", "rollbook", "isn't a character file"),
        ("rebels", "version", 2, "A newer Rollbook"),
        ("rebels", "ruleset", "weaver", "this table plays “rebels”"),
        ("rebels", "name", " ", "Give them a name"),
        ("rebels", "sheet.dots.smash", 5, "<= 4"),
        ("rebels", "sheet.golld", 1, "unknown field `golld`"),
        ("rebels", "sheet.stress.light", 3, "0 to 2 boxes"),
        ("rebels", "sheet.items.0.tier", -1, "a tier from 0 to 3"),
        ("rebels", "sheet.abilities.0.text", "x" * 10_001, "`sheet.abilities.text` is longer"),
        ("weaver", "sheet.attributes", {}, "each of the five"),
        ("weaver", "sheet.gear.0.shots", 999, "`shots` of"),
        ("weaver", "sheet.gear.0.tags", [{"name": "Reload", "value": "x"}], "takes a number"),
        ("weaver", "sheet.traits.0.kind", "attribute", "“skill” or “quirk”"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_breaks_the_rules_is_refused_with_its_cause(ruleset, path, value, saying):
    file = holder = as_json(file_of(made(ruleset)))
    *steps, last = path.split(".")
    for step in steps:
        holder = holder[int(step) if step.isdigit() else step]
    holder[last] = value
    with pytest.raises(Refusal) as refused:
        load(ruleset, json.dumps(file).encode())
    assert saying in refused.value.error.message


@pytest.mark.parametrize("content", [b"", b"[]", b"\x89PNG\r\n", b"[" * 50_000], ids=range(4))
def test_any_other_file_is_no_character(content):
    with pytest.raises(Refusal, match="isn't a character file"):
        load("rebels", content)


def test_only_its_player_or_the_gm_saves_a_character():
    play = made("rebels")
    assert file_of(play, play.gm) == file_of(play)
    with pytest.raises(Refusal, match="Only the GM, or whoever plays"):
        file_of(play, play.ben)
