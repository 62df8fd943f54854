from collections import Counter

from hypothesis.stateful import invariant, rule

from rollbook_domain.table.sessions import StartSession
from rollbook_domain.weaver import RULESET
from rollbook_domain.weaver.characters import HIGHEST_RATING, LOWEST_RATING, TakePremade
from rollbook_domain.weaver.contingency import CorrectPoints
from rollbook_domain.weaver.corrections import CorrectNumber
from rollbook_domain.weaver.foes import BringInFoe
from rollbook_domain.weaver.items import ARMOR_RATING, WEAPONS
from rollbook_domain.weaver.ready_made import PREMADE
from tests.support.machine import SEEDS, CampaignMachine, commands_of, play_every_command, take


class WeaverTable(CampaignMachine):
    ruleset = "weaver"
    wanted = commands_of(RULESET.features)
    sent = Counter()
    seldom = {
        **CampaignMachine.seldom,
        "retire_character": 0.3,
        "take_ready_made": 0.1,
        "end_session": 0.3,
    }

    def prepare(self):
        play = self.play
        for seat, template in zip(
            (play.ana, play.ben), self.rng.sample(list(PREMADE), 2), strict=True
        ):
            play.when(TakePremade(template), seat)
        play.when(StartSession())
        play.when(BringInFoe("Ogre"))
        play.when(CorrectNumber(next(iter(play.game.characters)), "xp", 4, "A head start"))
        play.when(CorrectPoints(play.ana, True, False, True, "A head start"))

    def pick(self, seed, prompted):
        """Favours rolls, which are the heart of the game."""
        rolls = self.offered({"roll_move", "take_result", "spend_point"})
        if rolls and not prompted and self.rng.random() < 0.2:
            return self.rng.choice(rolls)
        return super().pick(seed, prompted)

    @rule(seed=SEEDS)
    def play_on_until_nothing_waits(self, seed):
        """No table gets stuck: the Weaver alone can clear every prompt."""
        play = self.play
        self.rng.seed(seed)
        for _ in range(200):
            prompts = [one for one in play.view().prompts if one.id not in ("order", "round")]
            if not prompts:
                return
            offer = self.rng.choice(play.view().you.offers[prompts[0].id])
            if take(play, play.gm, offer, self.rng):
                self.sent[offer.command["type"]] += 1
        raise AssertionError(f"still waiting for {prompts}")

    @invariant()
    def every_value_is_within_its_bounds(self):
        game = self.play.game
        for key, hero in game.characters.items():
            sheet = self.play.view().game.characters[key]
            assert 0 <= hero.lasting_wounds <= hero.wounds <= 30
            assert 0 <= sheet.risk <= sheet.max_risk
            assert min(hero.xp, hero.improvements, hero.risk) >= 0
            assert all(LOWEST_RATING <= one <= HIGHEST_RATING for one in hero.attributes.values())
            for kinds in (WEAPONS, ARMOR_RATING):
                assert sum(item.equipped and item.kind in kinds for item in hero.gear.values()) <= 1
            for item in hero.gear.values():
                assert 0 <= item.durability <= item.full("Durability")
                assert 0 <= item.healing <= item.full("Healing")
                assert 0 <= item.shots <= item.full("Reload") + item.has("Reload")
        assert all(0 <= foe.wounds <= foe.toughness for foe in game.foes.values())

    @invariant()
    def nothing_waits_on_someone_who_has_gone(self):
        game = self.play.game
        waiting = {*game.picks, *game.calls, *game.pleas, *game.latest}
        assert waiting | {danger.target for danger in game.dangers.values()} <= set(game.characters)
        for member in game.everyone:
            assert all(held.by in ("", *game.everyone) for held in game.member(member).conditions)
            assert not self.play.table.cast[member].gone


def test_random_campaigns_keep_every_promise_and_play_every_command():
    play_every_command(WeaverTable, 8, 40)
