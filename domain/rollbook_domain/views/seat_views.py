"""Every seat's view of one state, put together from cached projections."""

from collections.abc import Iterable
from itertools import compress, count
from operator import is_not
from typing import Any

from msgspec.structs import asdict, replace

from rollbook_domain.core.audiences import GM_VIEWER, PUBLIC, Viewer, only_seats
from rollbook_domain.core.maps import replaced_in
from rollbook_domain.core.state import Role
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.table import boards
from rollbook_domain.table.decks import piles
from rollbook_domain.table.journal.seen import handout
from rollbook_domain.views.cache import ProjectionCache
from rollbook_domain.views.layout import FLAGS, LISTS, WHOLE, Pushed, layout_of
from rollbook_domain.views.offers import Offers, by_seat, takers
from rollbook_domain.views.patches import Op, diff
from rollbook_domain.views.shapes import LightView, SharedView, View, You

# The subjects that a light client follows, sorted. None stands for the whole view.
Following = tuple[str, ...] | None

_NO_OFFERS: Offers = {}
_GM = Role.GM  # looking up an enum's member is slow in Python 3.11


def following_of(subjects: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(subjects)))


class Views:
    """Given those of an earlier state, it builds only the projections whose inputs differ."""

    def __init__(self, rulebook: Rulebook, state: State, earlier: "Views | None" = None) -> None:
        self.rulebook, self.state = rulebook, state
        self.cache: ProjectionCache = ProjectionCache(state, earlier.cache if earlier else None)
        self._layout = layout_of(rulebook)
        self._pushed: Pushed | None = None

    def of(self, seat: str) -> View[Any]:
        return View(**self._parts(seat, None))

    def light(self, seat: str, following: tuple[str, ...]) -> LightView[Any]:
        return LightView(**self._parts(seat, following))

    def in_form(self, seat: str, following: Following) -> SharedView[Any]:
        return self.of(seat) if following is None else self.light(seat, following)

    def viewer(self, seat: str, is_gm: bool) -> Viewer:
        return GM_VIEWER if is_gm else self.cache.get(self._layout.viewers).get(seat, PUBLIC)

    def shared(self, viewer: Viewer) -> SharedView[Any]:
        return self.cache.get(self._layout.shared, viewer)

    @property
    def pushed(self) -> Pushed:
        if self._pushed is None:
            self._pushed = self.cache.get(self._layout.pushed)
        return self._pushed

    def field(self, name: str, viewer: Viewer) -> Any:
        """One field of the whole view, without building the others. None if there is none."""
        source = WHOLE.get(name) or self._layout.fields.get(name)
        return source and self.cache.read(source, viewer)

    def you(self, seat: str) -> tuple[Viewer, You]:
        """A seat's viewer, and its `you` without offers."""
        table, pushed = self.state.table, self.pushed
        sitter, commitment = table.seats.get(seat), table.commitments.get(seat)
        role = sitter.role if sitter else Role.PLAYER
        viewer = GM_VIEWER if role is _GM else pushed.viewers.get(seat, PUBLIC)
        digest = commitment.digest if commitment else None
        asked = pushed.questions[role is _GM].waiting.get(seat, ())
        return viewer, You(seat, role, digest, asked, _NO_OFFERS)

    def seats_changed(self, earlier: "Views") -> set[str] | None:
        """Those whose `you` may differ, apart from its offers. None if any viewer may differ."""
        was, table, old, new = earlier.state.table, self.state.table, earlier.pushed, self.pushed
        if was.seats is not table.seats or old.viewers is not new.viewers:
            return None
        seats: set[str] = set()
        if was.commitments is not table.commitments:
            seats.update(replaced_in(was.commitments, table.commitments))
            seats.update(was.commitments.keys() - table.commitments.keys())
        if old.questions is not new.questions:
            # A GM's questions hold every prompt.
            seats.update(old.questions[True].waiting, new.questions[True].waiting)
        return seats

    def common_patch(self, earlier: "Views") -> list[Op]:
        """From the views that these were made from: the shared fields that take no viewer."""
        old, new = earlier.pushed.common, self.pushed.common
        ops: list[Op] = []
        if old is not new:
            for place in compress(count(), map(is_not, old, new)):
                ops += diff(old[place], new[place], self._layout.common_paths[place])
        return ops

    def viewers_patch(self, earlier: "Views", was: Viewer, viewer: Viewer) -> list[Op]:
        """The other shared fields, for a seat whose viewer `was` one and is now `viewer`."""
        old, new = earlier.pushed, self.pushed
        ops = diff(old.questions[was.is_gm], new.questions[viewer.is_gm])
        if was != viewer or old.inputs is not new.inputs:
            for place, (path, source) in enumerate(self._layout.by_viewer.items()):
                if was != viewer or old.inputs[place] is not new.inputs[place]:
                    before = earlier.cache.read(source, was)
                    ops += diff(before, self.cache.read(source, viewer), path)
        return ops

    def is_alike_for_all(self, earlier: "Views") -> bool:
        """Whether `viewers_patch` is the same for every viewer that stays as it was."""
        was, now = earlier.pushed, self.pushed
        old, new = was.questions, now.questions
        return was.inputs is now.inputs and (old is new or (old[0] is old[1] and new[0] is new[1]))

    def offers(self, seat: str, following: Following = None) -> Offers:
        return self.pushed.offers.of(seat) | self.fetched_offers(seat, following)

    @property
    def fetched_may_differ(self) -> bool:
        """Whether the fetched fields may differ from the earlier state's."""
        return not self.cache.changed.isdisjoint(self._layout.fetched_fields)

    def fetched(self, viewer: Viewer, following: Following) -> dict[str, Any]:
        """The fields that a view has besides the shared ones and `you`."""
        cache = self.cache
        if following is None:
            return {name: cache.get(source, viewer) for name, source in WHOLE.items()}
        lists = {
            name: cache.get(source, viewer) if subject in following else None
            for name, (subject, source) in LISTS.items()
        }
        shown = {key: cache.one(boards.as_seen, key, viewer) for key in following}
        flags = {name: bool(cache.read(source, viewer)) for name, source in FLAGS.items()}
        return {
            **lists,
            **flags,
            "following": following,
            "handout": cache.get(handout, viewer),
            "boards": {key: board for key, board in shown.items() if board},
        }

    def fetched_offers(self, seat: str, following: Following) -> Offers:
        cache, layout = self.cache, self._layout
        if following is None:
            return cache.get(layout.fetched_offers).of(seat)
        found = {}
        for key in following:
            menus = [m for each in layout.fetched_menus for m in cache.one(each, key, PUBLIC) or ()]
            if offers := by_seat(menus, cache.get(takers)).get(seat):
                found[key] = offers
        return found

    def fetched_offers_patch(self, earlier: "Views", seat: str, following: Following) -> list[Op]:
        if following is None:
            was, now = (views.cache.get(self._layout.fetched_offers) for views in (earlier, self))
            return now.patches_from(was).get(seat, [])
        old, new = (views.fetched_offers(seat, following) for views in (earlier, self))
        return diff(old, new, "/you/offers")

    def hands(self, seat: str, following: Following) -> dict[str, piles.Hands]:
        """Hands aren't part of the viewer, so that seats with cards still share other patches."""
        table = self.state.table
        if not table.decks or (following is not None and "decks" not in following):
            return {}
        own = GM_VIEWER if table.is_gm(seat) else Viewer(False, frozenset([only_seats([seat])]))
        return self.cache.get(piles.hands, own)

    def _parts(self, seat: str, following: Following) -> dict[str, Any]:
        viewer, you = self.you(seat)
        you = replace(you, offers=self.offers(seat, following))
        own = {"you": you, "hands": self.hands(seat, following)}
        return asdict(self.shared(viewer)) | self.fetched(viewer, following) | own
