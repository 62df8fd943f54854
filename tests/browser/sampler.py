"""`rollbook` with one more game, which has no pages of its own and asks every kind of question."""

from msgspec import Struct

from rollbook_domain.core.forms import Option
from rollbook_domain.core.messages import Command, GameEvent
from rollbook_domain.core.offers import ANYONE, Menu, Prompt
from rollbook_domain.core.rolls import Chance, Die, Roll, Source, Stakes
from rollbook_domain.core.ruleset import Feature, Ruleset
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.rulebooks import RULEBOOKS, SHARED
from rollbook_server.cli import main

TRADES = {"Scout": ["Bow", "Rope", "Lamp"], "Smith": ["Hammer", "Tongs", "Lamp"]}


class Sampler(Struct, frozen=True):
    pass


def options(*labels, note=""):
    return [Option(label.lower(), label, note) for label in labels]


class Enlist(Command[Sampler], frozen=True, tag="enlist"):
    name: str
    trade: str
    gear: list[str]
    home: str
    age: int
    skills: dict[str, int]
    oaths: list[str]
    values: list[str]
    for_life: bool
    confirmed: bool = False

    def decide(self, turn):
        if self.for_life:
            turn.confirm(self.confirmed, "There is no leaving.")
        turn.emit(Enlisted())

    @classmethod
    def form(cls, form):
        form.name()
        trade = form.choice("trade", "Trade", options(*TRADES, note="It decides what you carry."))
        form.choices("gear", "Gear", options(*TRADES[trade.title()]), least=1, most=2)
        form.choice("home", "Home", options(*(f"Ward {number}" for number in range(1, 31))))
        form.number("age", "Age", 20, 16, 99, hint="In winters.")
        form.ratings("skills", "Skills", options("Climb", "Lie"), {"lie": 2}, 0, 3)
        form.texts("oaths", "Oaths", most=3, suggestions=["Never run"])
        form.order("values", "Values", options("Gold", "Kin", "Fame"))
        form.toggle("for_life", "For life", hint="The pay is better.")


class Enlisted(GameEvent[Sampler], frozen=True, tag="enlisted"):
    def narrate(self, name):
        return "Someone enlists."


def leap(pool):
    return Stakes(
        title="Leap",
        terms={"pool": pool},
        notes=("Risky",),
        sources=(Source("Legs", pool + 1), Source("Mud", -1)),
        sides=(6,) * pool,
        odds=(Chance("fall", 0.5**pool), Chance("land", 1 - 0.5**pool)),
    )


class Leap(Command[Sampler], frozen=True, tag="leap"):
    pool: int

    rolls = True

    def decide(self, turn):
        turn.emit(Leapt(turn.roll(leap(self.pool))))


class Leapt(GameEvent[Sampler], frozen=True, tag="leapt"):
    faces: tuple[int, ...]

    def narrate(self, name):
        return "Someone leaps."

    def roll(self):
        dice = tuple(Die(6, face) for face in self.faces)
        return Roll(leap(len(dice)), dice, "land" if max(self.faces) > 3 else "fall")


def offers(look):
    yield Menu("barracks", ANYONE, (Enlist.offer("Enlist", note="For a year"),))
    yield Prompt("gap", ANYONE, "The bridge is out", stakes=leap(1))
    jump = Leap.offer("Jump", primary=True, instant=True, stakes=leap(1), pool=1)
    run_up = Leap.offer("Take a run-up", instant=True, stakes=leap(2), pool=2)
    yield Menu("gap", ANYONE, (jump, run_up))


if __name__ == "__main__":
    ruleset = Ruleset(
        name="sampler",
        title="Sampler",
        blurb="",
        features=[Feature(commands=[Enlist, Leap], events=[Enlisted, Leapt], offers=offers)],
        initial=Sampler(),
        begin=lambda turn: None,
        view=lambda look, is_gm: look.game,
        view_type=Sampler,
        name_of=lambda game, thing: None,
    )
    RULEBOOKS["sampler"] = Rulebook(ruleset, SHARED)
    main()
