"""What each seat sees. A view is built up from what its seat may know, never pared down."""

from functools import cached_property
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.core.memo import Memo
from rollbook_domain.core.offers import ANYONE, THE_GM, Menu, Offer, Prompt
from rollbook_domain.core.ruleset import Look
from rollbook_domain.core.state import (
    CastMember,
    Clock,
    Role,
    Seat,
    Session,
    Table,
    TableSettings,
)
from rollbook_domain.core.tabletop import Board, Boundary, Note, Npc
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.table.boards import open_boards
from rollbook_domain.table.notes import open_notes
from rollbook_domain.table.npcs import open_npcs

V = TypeVar("V")


class You(Struct, frozen=True):
    seat: str
    role: Role
    commitment: str | None
    asked: tuple[str, ...]  # the prompts that wait for this seat
    offers: dict[str, tuple[Offer, ...]]  # by what they are about


class View(Struct, Generic[V], frozen=True):
    name: str
    ruleset: str
    key: str
    settings: TableSettings
    session: Session | None
    seats: dict[str, Seat]
    cast: dict[str, CastMember]
    clocks: dict[str, Clock]
    boards: dict[str, Board]
    current_board: str | None
    notes: dict[str, Note]
    npcs: dict[str, Npc]
    boundaries: dict[str, Boundary]
    x_card: bool
    prompts: tuple[Prompt, ...]
    waiting: dict[str, tuple[str, ...]]  # each seat that is waited for, and for which prompts
    game: V
    you: You


_NOBODY = You("", Role.SPECTATOR, None, (), {})


class Views:
    """Every seat's view of one state. The part that seats share is built once for them all."""

    def __init__(self, rulebook: Rulebook, state: State, earlier: "Views | None" = None) -> None:
        self.state = state
        look = Look(state.table, state.game, Memo(earlier._look.memo if earlier else None))
        self._look: Look[Any] = look
        self._rulebook = rulebook
        self._shared: dict[bool, View[Any]] = {}
        self._yous: dict[str, You] = {}

    @cached_property
    def _offered(self) -> tuple[list[Prompt], list[Menu]]:
        prompts: list[Prompt] = []
        menus: list[Menu] = []
        for offers in self._rulebook.offerers:
            for item in offers(self._look):
                if isinstance(item, Menu):
                    menus.append(item)
                else:
                    prompts.append(item)
        return prompts, menus

    def game(self, is_gm: bool) -> Struct:
        return self._rulebook.ruleset.view(self._look, is_gm)

    def of(self, seat: str) -> View[Any]:
        return replace(self.shared(self.state.table.is_gm(seat)), you=self.you(seat))

    def shared(self, is_gm: bool) -> View[Any]:
        """The GM's view or everyone else's, with nobody as `you`."""
        if is_gm not in self._shared:
            table, memo = self.state.table, self._look.memo
            prompts = tuple([prompt for prompt in self._offered[0] if is_gm or not prompt.secret])
            self._shared[is_gm] = View(
                name=table.name,
                ruleset=table.ruleset,
                key=table.key,
                settings=table.settings,
                session=table.session,
                seats=table.seats,
                cast=table.cast,
                clocks=table.clocks if is_gm else memo(_open_clocks, table.clocks),
                boards=table.boards if is_gm else open_boards(table.boards, memo),
                current_board=table.current_board,
                notes=table.notes if is_gm else memo(open_notes, table.notes),
                npcs=table.npcs if is_gm else memo(open_npcs, table.npcs),
                boundaries=table.boundaries,
                x_card=table.x_card,
                prompts=prompts,
                waiting=_waiting(table, prompts),
                game=self.game(is_gm),
                you=_NOBODY,
            )
        return self._shared[is_gm]

    def you(self, seat: str) -> You:
        if seat not in self._yous:
            table = self.state.table
            sitter, commitment = table.seats.get(seat), table.commitments.get(seat)
            role = sitter.role if sitter else Role.PLAYER
            acts = sitter is not None and not sitter.removed and role is not Role.SPECTATOR
            self._yous[seat] = You(
                seat,
                role,
                commitment.digest if commitment else None,
                self.shared(role is Role.GM).waiting.get(seat, ()),
                self._offers(seat, role is Role.GM) if acts else {},
            )
        return self._yous[seat]

    def _offers(self, seat: str, is_gm: bool) -> dict[str, tuple[Offer, ...]]:
        table, menus = self.state.table, self._offered[1]
        if is_gm:
            menus = [menu for menu in menus if menu.by == seat or menu.by not in table.seats]
        else:
            mine = self._look.memo(_acts_as, table.cast, seat)
            menus = [menu for menu in menus if menu.by in mine]
        offers: dict[str, tuple[Offer, ...]] = {}
        for menu in menus:
            if menu.offers:
                offers[menu.about] = offers.get(menu.about, ()) + menu.offers
        return offers


def _acts_as(cast: dict[str, CastMember], seat: str) -> set[str]:
    return {ANYONE, seat, *(key for key, member in cast.items() if member.seat == seat)}


def _open_clocks(clocks: dict[str, Clock]) -> dict[str, Clock]:
    return {key: clock for key, clock in clocks.items() if not clock.secret}


def _waiting(table: Table, prompts: tuple[Prompt, ...]) -> dict[str, tuple[str, ...]]:
    waiting: dict[str, tuple[str, ...]] = {}
    for prompt in prompts:
        for seat in _awaited(table, prompt.who):
            waiting[seat] = (*waiting.get(seat, ()), prompt.id)
    return waiting


def _awaited(table: Table, who: str) -> list[str]:
    if who in table.cast:
        who = table.player_of(who) or THE_GM
    if who in table.seats and not table.seats[who].removed:
        return [who]
    role = Role.PLAYER if who == ANYONE else Role.GM
    return [key for key, seat in table.seated.items() if seat.role is role]
