"""Where names lead, and what links where, among the things that one viewer may see."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from rollbook_domain.core.audiences import Viewer
from rollbook_domain.core.journal import Facets, FormerName, Page, Shard, shard_of
from rollbook_domain.core.projections import VIEWER, for_each, projection
from rollbook_domain.core.state import CastMember, Session
from rollbook_domain.core.tabletop import Board, Npc, RandomTable
from rollbook_domain.core.values import same_name
from rollbook_domain.table import npcs
from rollbook_domain.table.journal.markup import facets_of
from rollbook_domain.table.journal.seen import age_of, facets_seen, open_pages

# Of the things that answer to one name, a link leads to the one that ranks first.
_TITLE, _NAME, _ALIAS, _FORMER = range(4)


class Target(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a link can lead to."""

    kind: str  # page, npc, character, board, table or session
    id: str  # a session's is its number
    name: str
    folder: str = ""
    secret: bool = False  # the whole table doesn't see it
    alias: str = ""  # in a list of matches: the other name that matched


class Named(NamedTuple):
    rank: int
    name: str
    target: Target


class ShardIndex:
    """One shard's pages, by each thing that they are looked up by. Read them with `get`."""

    def __init__(self, pages: Shard) -> None:
        self.pages = pages
        self.targets: dict[str, Target] = {}
        self.named: dict[str, list[Named]] = defaultdict(list)
        # By name: a page's id, and its link as it is written.
        self.linking: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.tagged: dict[str, list[str]] = defaultdict(list)
        self.filed: dict[str, list[str]] = defaultdict(list)
        self.pinned: dict[str, list[str]] = defaultdict(list)


def _keys_of(link: str) -> tuple[str, str]:
    """A link's whole name, and the last part of it as a path."""
    whole = same_name(link.strip()).removesuffix(".md")
    return whole, whole.rpartition("/")[2]


def tags_of(page: Page, viewer: Viewer) -> list[str]:
    found = {same_name(tag): tag for facets in facets_seen(page, viewer) for tag in facets.tags}
    return list(found.values())


@for_each(open_pages, VIEWER)
def _shard_indexes(place: int, pages: Shard, viewer: Viewer) -> ShardIndex:
    shard = ShardIndex(pages)
    for key, page in pages.items():
        target = shard.targets[key] = Target("page", key, page.title, page.folder, page.secret)
        former = (*page.formerly, *(page.gm_formerly if viewer.is_gm else ()))
        ranked = ((_TITLE, (page.title,)), (_ALIAS, page.facets.aliases), (_FORMER, former))
        for rank, names in ranked:
            for name in names:
                shard.named[_keys_of(name)[0]].append(Named(rank, name, target))
        for facets in facets_seen(page, viewer):
            for link in facets.links:
                for name in set(_keys_of(link)):
                    shard.linking[name].append((key, link))
        for tag in tags_of(page, viewer):
            shard.tagged[same_name(tag)].append(key)
        for board in page.pins:
            shard.pinned[board].append(key)
        shard.filed[page.folder].append(key)
    return shard


@for_each(npcs.as_seen)
def _npc_facets(key: str, npc: Npc) -> Facets:
    return facets_of(f"{npc.description}\n\n{npc.gm_notes}")


def _in_sight(
    things: dict[str, Board] | dict[str, RandomTable], viewer: Viewer
) -> dict[str, tuple[str, bool]]:
    return {
        k: (one.name, one.secret) for k, one in things.items() if viewer.is_gm or not one.secret
    }


@projection(
    "table.cast",
    npcs.as_seen,
    projection("table.boards", VIEWER)(_in_sight),
    projection("table.random_tables", VIEWER)(_in_sight),
    "table.sessions",
    "table.former_names",
    VIEWER,
)
def _others(
    cast: dict[str, CastMember],
    people: dict[str, Npc],
    boards: dict[str, tuple[str, bool]],
    tables: dict[str, tuple[str, bool]],
    sessions: tuple[Session, ...],
    former: dict[str, tuple[FormerName, ...]],
    viewer: Viewer,
) -> dict[str, list[Named]]:
    things = [Target("character", key, member.name) for key, member in cast.items()]
    things += [Target("npc", key, npc.name, "", npc.secret) for key, npc in people.items()]
    for kind, named in (("board", boards), ("table", tables)):
        things += [Target(kind, key, name, "", secret) for key, (name, secret) in named.items()]
    names = [Named(_NAME, thing.name, thing) for thing in things]
    names += [
        Named(_FORMER, was.name, thing)
        for thing in things
        for was in former.get(thing.id, ())
        if viewer.is_gm or not was.secret
    ]
    for session in sessions:
        target = Target("session", str(session.number), f"Session {session.number}")
        names += [Named(_NAME, target.name, target), Named(_ALIAS, session.title, target)]
    found: dict[str, list[Named]] = {}
    for one in names:
        if one.name:
            found.setdefault(_keys_of(one.name)[0], []).append(one)
    return found


class JournalIndex:
    def __init__(
        self,
        shards: dict[int, ShardIndex],
        others: dict[str, list[Named]],
        people: dict[str, Facets],
    ) -> None:
        self.shards = shards
        self._names = [others, *(shard.named for shard in shards.values())]
        self._others = {one.target.id: one.target for named in others.values() for one in named}
        self._people = people

    def target(self, key: str) -> Target | None:
        shard = self.shards.get(shard_of(key))
        return (shard and shard.targets.get(key)) or self._others.get(key)

    def names(self) -> Iterator[tuple[str, Named]]:
        """Each name that is in use, with what it has in common with its other spellings."""
        for names in self._names:
            for key, named in names.items():
                yield from ((key, one) for one in named if one.rank != _FORMER)

    def resolve(self, link: str, folder: str = "") -> Target | None:
        """Where `[[link]]` leads from a folder. Of pages with one title, the nearest is meant."""
        whole, last = _keys_of(link)
        path = whole.rpartition("/")[0].strip("./")

        def order(one: Named) -> tuple[object, ...]:
            there = one.target.folder
            elsewhere = bool(path) and not f"/{same_name(there)}".endswith(f"/{path}")
            return elsewhere, one.rank, there != folder, len(there), age_of(one.target.id)

        for key in (whole, last):
            if found := [one for names in self._names for one in names.get(key, ())]:
                return min(found, key=order).target
        return None

    def names_of(self, key: str) -> list[str]:
        """Every name that a thing answers to."""
        shard = self.shards.get(shard_of(key))
        names = shard.named if shard and key in shard.pages else self._names[0]
        return [one.name for named in names.values() for one in named if one.target.id == key]

    def backlinks(self, key: str) -> list[Target]:
        found: dict[str, Target] = {}
        leads: dict[tuple[str, str], bool] = {}

        def note(source: Target, link: str) -> None:
            if (asked := (link, source.folder)) not in leads:
                leads[asked] = (target := self.resolve(*asked)) is not None and target.id == key
            if leads[asked] and source.id != key:
                found[source.id] = source

        names = {_keys_of(name)[0] for name in self.names_of(key)}
        for shard in self.shards.values():
            for source, link in (pair for name in names for pair in shard.linking.get(name, ())):
                note(shard.targets[source], link)
        for npc, facets in self._people.items():
            for link in facets.links:
                if not names.isdisjoint(_keys_of(link)):
                    note(self._others[npc], link)
        return list(found.values())


index = projection(_shard_indexes, _others, _npc_facets)(JournalIndex)
