"""Other programs' games. The samples are written for these tests."""

import json

import pytest
from typer.testing import CliRunner

import rollbook
from rollbook_domain.core.refusals import Malformed
from rollbook_domain.custom.events import GameSaid
from rollbook_server.cli import app
from rollbook_server.games.converting import convert
from tests.custom.tables import LANTERNS, Game
from tests.custom.test_serving import bring, start
from tests.custom.test_starforged import result, told
from tests.support.servers import HOST_KEY

PBTA = """
rollFormula = "2d6"
maxMod = 3
rollShifting = true
statToggle = { label = "Hurt", modifier = -1 }

[rollResults]
good = { range = "10-12", label = "Clean" }
bad = { range = "6-", label = "Trouble" }
mixed = { range = "7-9", label = "Messy" }

[character]
stats = { nerve = "Nerve", name = "Fame" }
moveTypes = { basic = "Basic moves" }

[character.attributesTop]
heroName = "Text"
fuel = { type = "Resource", max = 4, default = 3 }
dial = { type = "Dial" }
wear = { type = "ListMany", options = ["HULL|0", "|4", "Sails|2", "SPARE|0"] }

[character.attributesLeft.moods]
type = "ListMany"
condition = true
options = ["Sulky (-2 to persuade)", "Tired (−1 ongoing)", "Jumpy (-1 to Nerve)", "Fine"]
"""

BY, NC = (f"https://creativecommons.org/licenses/{terms}/4.0" for terms in ("by", "by-nc-sa"))


def rows(*texts):
    return [{"min": n, "max": n, "text": text} for n, text in enumerate(texts, 1)]


def package(**changes):
    def item(path, name, licence=BY, **keys):
        return {"_id": f"tides/{path}", "name": name, "_source": {"license": licence}, **keys}

    twice = {"min": 3, "max": 3, "text": "Roll twice", "oracle_rolls": [{"number_of_rolls": 2}]}
    weather = item("oracles/sea/weather", "Weather", dice="1d3", rows=[*rows("Fog", "Hail"), twice])
    secret = item("oracles/sea/wrecks", "Wrecks", NC, dice="1d1", rows=rows("A hulk"))
    ways = [{"using": "stat", "stat": stat} for stat in ("salt", "rope")]
    sail = item("moves/sea/sail", "Sail", roll_type="action_roll", text="Set out. {@nothing}")
    sail["trigger"] = {"conditions": [{"method": "highest", "roll_options": ways, "text": None}]}
    sail["outcomes"] = {"strong_hit": {"text": "You __arrive__. Take +2 momentum."}}
    ability = {"enabled": True, "text": "When you [Sail](id:tides/moves/sea/sail), add +2."}
    ability["enhance_moves"] = [{"roll_type": "action_roll", "enhances": ["*/moves/sea/*"]}]
    pilot = item("assets/path/pilot", "Pilot", abilities=[ability])
    head = {"_id": "tides", "datasworn_version": "0.0.10", "title": "Tides", "license": BY}
    parts = {
        "oracles": {"sea": {"name": "Sea", "contents": {"weather": weather, "wrecks": secret}}},
        "moves": {"sea": {"name": "Sea Moves", "contents": {"sail": sail}}},
        "assets": {"path": {"contents": {"pilot": pilot}}},
    }
    return json.dumps({**head, **parts, "shanties": {}, **changes})


def with_outcome(text):
    """A package whose move Sail has this text for a strong hit."""
    made = json.loads(package())
    moves = made["moves"]["sea"]["contents"]
    moves["sail"]["outcomes"]["strong_hit"]["text"] = text
    moves |= {"endure_harm": {"name": "Endure Harm"}, "bail": {"name": "Bail Out"}}
    hurt = {"contents": {"wounded": {"prevents_recovery": ["health"]}}}
    made["rules"] = {"condition_meters": {"health": {}, "supply": {}}, "impacts": {"hurts": hurt}}
    return json.dumps(made)


def playing(*texts):
    game = Game(convert(list(texts), "Test").file.text)
    return game, game.create("Ines", game.ana)


@pytest.mark.parametrize(
    ("values", "answers", "expected"),
    [
        ({"nerve": 1}, {}, ("Messy", 8)),
        ({"nerve": 2, "ongoing": 2}, {"extra": 1}, ("Clean", 10)),
        ({"moods": ["sulky"]}, {}, ("Messy", 7)),
        ({"moods": ["sulky"]}, {"boosts": ["sulky_2_to_persuade"]}, ("Trouble", 5)),
        ({"moods": ["tired", "jumpy"], "hurt": ["nerve"]}, {}, ("Trouble", 4)),
        ({"moods": ["jumpy"], "hurt": ["nerve"], "name_2": 1}, {"stat": "name_2"}, ("Messy", 8)),
    ],
)
def test_a_sheet_configuration_rolls_with_its_stats_penalties_and_limits(values, answers, expected):
    game, her = playing(PBTA)
    game.set(her, **values)
    assert result(game.move(her, "roll", [3, 4], **answers)) == expected


def test_forward_is_spent_and_advantage_keeps_the_best_dice():
    game, her = playing(PBTA)
    game.set(her, forward=1)
    assert result(game.move(her, "roll", [6, 1, 6], mode="advantage")) == ("No outcome", 13)
    assert game.values(her)["forward"] == 0


def test_a_move_written_on_the_sheet_rolls_its_stat_and_tells_its_result():
    game, her = playing(PBTA)
    game.set(her, nerve=2)
    move = {"name": "Bluff", "values": {"stat": "nerve", "mixed": "They want proof."}}
    game.when({"type": "add_list_item", "sheet": her, "field": "basic", **move})
    played = game.move(her, "make_a_move", [3, 4])
    assert result(played) == ("Messy", 9)
    assert played.record.find(GameSaid).text == "They want proof."


def test_what_a_sheet_configuration_loses_is_listed():
    file, notes = convert([PBTA], "Test")
    assert notes[1:] == (
        "Left out: headings with no boxes under them (Spare).",
        "Left out: settings that Rollbook has no use for, or can't read "
        "(rollShifting and character.attributesTop.dial).",
    )
    game, warnings = file.loaded
    assert "a total of 13+" in warnings[0].message
    boxes = game.sheets["character"].sections["Wear"].values()
    assert [(field.label, field.max) for field in boxes] == [("Hull", 4), ("Hull Sails", 2)]


def test_a_package_plays_its_moves_assets_and_oracles():
    game, her = playing(package())
    game.set(her, salt=1, rope=3)
    game.when({"type": "add_list_item", "sheet": her, "field": "assets", "entry": "pilot"})
    assert result(game.move(her, "sail", [1, 5, 4], boosts=["pilot_2"])) == ("Strong hit", 6)
    assert game.values(her)["momentum"] == 4
    rolled = game.when({"type": "roll_game_table", "table": "sea_weather"}, dice=[3, 2, 1])
    assert told(rolled) == "Roll twice: Hail; Fog"


@pytest.mark.parametrize(
    ("text", "after", "asked", "listed"),
    [
        ("On a strong hit, take +1 momentum, but suffer -2 supply.", (3, 3, 1), [], False),
        ("You are cold or wet: [Endure Harm](id:x) (4 harm).", (1, 0, 3), ["Endure Harm"], False),
        (
            "You bail out. Mark progress and Bail Out.",
            (2, 3, 3),
            ["Mark progress", "Bail Out"],
            False,
        ),
        ("Take +1 momentum. If it is dark, hide. Take +1 supply.", (3, 3, 3), [], True),
        ("Take +1 momentum and rest, or take +1 health.", (2, 3, 3), [], True),
        ("You may take +1 health. Then, take +1 supply.", (2, 3, 3), [], True),
        ("Take +1 supply. On a strong hit with a match, take +2 supply.", (2, 3, 4), [], True),
        ("Do not mark progress. Take +1 courage.", (2, 3, 3), [], True),
    ],
    ids=range(8),
)
def test_an_outcome_does_what_its_words_make_certain_and_the_rest_is_listed(
    text, after, asked, listed
):
    file, notes = convert([with_outcome(text)], "")
    game = Game(file.text)
    her = game.create("Ines", game.ana)
    game.set(her, health=3, supply=3)
    game.move(her, "sail", [6, 1, 2])
    assert tuple(game.values(her)[key] for key in ("momentum", "health", "supply")) == after
    assert game.asked() == [f"Ines: {title}" for title in asked]
    assert any("(Sail on a strong hit)" in note for note in notes) == listed


def test_an_outcomes_list_becomes_a_choice_and_an_impact_keeps_a_meter_down():
    options = ["Rest: Take +1 health.", "Make another move now (not a progress move), and add +1."]
    game, her = playing(with_outcome("Choose two.\n\n  * " + "\n  * ".join([*options, "Sing"])))
    game.set(her, health=3, impacts=["wounded"])
    game.move(her, "sail", [6, 1, 2])
    picked = ["rest", "make_another_move_now_and_add_1"]
    game.when({"type": "choose_options", "waiting": game.waiting, "options": picked}, game.ana)
    assert (result(game.move(her, "sail", [1, 9, 10]))[1], game.values(her)["health"]) == (3, 3)


def test_moves_abilities_and_details_that_are_only_shown_are_listed():
    made = json.loads(with_outcome("You arrive."))
    pilot = made["assets"]["path"]["contents"]["pilot"]
    pilot |= {"color": "#123456", "abilities": [{"text": "You never get lost."}]}
    notes = " ".join(convert([json.dumps(made)], "").notes)
    for named in ("only text (Pilot)", "tables (Endure Harm and Bail Out)", "for (item.color)"):
        assert named in notes


def test_each_items_own_licence_is_reported_or_keeps_it_out():
    file, notes = convert([package()], "")
    assert "CC BY 4.0 (3 items) and CC BY-NC-SA 4.0 (1 item)" in notes[1]
    assert NC in file.loaded[0].rules.credit
    assert "Left out: parts of the package that Rollbook doesn't know (shanties)." in notes
    file, notes = convert([package()], "", only_cc_by=True)
    assert "A hulk" not in file.text
    assert "Left out: items under CC BY-NC-SA 4.0 (Wrecks)." in notes


def test_an_expansion_in_the_newer_format_replaces_and_adds_to_its_ruleset():
    gale = {"_id": "oracle_rollable:deep/sea/gale", "name": "Gale", "dice": "1d1"}
    gale["replaces"] = ["oracle_rollable:tides/sea/weather"]
    gale["rows"] = [{"roll": {"min": 1, "max": 1}, "text": "Wind"}]
    deep = package(_id="deep", ruleset="tides", moves={}, assets={}, oracles={"gale": gale})
    game = convert([deep, package()], "").file.loaded[0]
    assert (list(game.tables), "sail" in game.moves) == (["sea_wrecks", "gale"], True)


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ('{"name": "@datasworn/tides"}', "no “datasworn_version”"),
        (package()[:-9], "isn't JSON"),
        (package(title="\ud800"), "isn't JSON"),
        (package()[:-1] + f', "size": {"9" * 5000}}}', "isn't JSON"),
        ('{"a":' * 5000, "isn't JSON"),
        (package(moves=[1]), "$.moves"),
        (package(moves={}, assets={}, oracles={}), "nothing to carry over"),
        (PBTA.replace("7-9", "middling"), "In rollResults.mixed"),
        (PBTA.replace('"2d6"', '"two dice"'), "can't roll the rollFormula"),
        (PBTA.replace("maxMod = 3", "maxMod 3"), "line 3"),
        (f"```toml{PBTA}```", "Remove the lines of ```"),
        (PBTA.replace("maxMod =", "maxMod\xa0="), "non-breaking space"),
        (f"// saved today\n{package()}", "isn't JSON"),
        (LANTERNS, "needs no converting"),
    ],
    ids=range(14),
)
def test_a_file_that_cannot_be_converted_is_told_why(text, saying):
    with pytest.raises(Malformed) as refused:
        convert([text], "Test")
    assert saying in str(refused.value)


def test_the_command_writes_a_file_that_checks_and_keeps_one_that_was_edited(tmp_path):
    def run(*args):
        return CliRunner().invoke(app, ["game", *map(str, args)])

    source, made = tmp_path / "sea-dogs.toml", tmp_path / "out.toml"
    source.write_bytes(PBTA.replace("\n", "\r").encode("utf-16"))
    assert "rollShifting" in run("convert", source, "-o", made).output
    assert "“Sea Dogs” is ready to play" in run("check", made).output
    assert "rollbook game convert" in run("check", source).output
    made.write_text("# mine")
    assert (run("convert", source, "-o", made).exit_code, made.read_text()) == (1, "# mine")


async def test_a_foreign_file_starts_a_campaign_or_changes_one_and_the_gm_is_told(server):
    made = (await start(server, ruleset="custom", game=PBTA)).json()
    assert "rollShifting" in made["notes"][-1]
    async with (
        rollbook.Host(server.url, HOST_KEY) as host,
        await host.start_campaign("Test", "blank") as gm,
    ):
        read = (await bring(gm, package(), name="tides.json")).json()
        assert (read["name"], "CC BY-NC-SA" in read["notes"][1]) == ("Tides", True)
        assert (await gm.view())["game"]["file"] == read["id"]
