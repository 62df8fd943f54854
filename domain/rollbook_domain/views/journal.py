"""What the journal's routes answer: folders, pages and their history, as one viewer sees them."""

import re
from collections import Counter
from collections.abc import Iterable
from heapq import nsmallest

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.core.audiences import Viewer
from rollbook_domain.core.journal import Page
from rollbook_domain.core.offers import THE_GM
from rollbook_domain.core.refusals import NotFound
from rollbook_domain.core.values import same_name
from rollbook_domain.ledger.page_history import Version
from rollbook_domain.table import npcs
from rollbook_domain.table.ground import is_uncovered
from rollbook_domain.table.journal import seen
from rollbook_domain.table.journal.index import JournalIndex, Target, index, tags_of
from rollbook_domain.table.journal.markup import facets_of
from rollbook_domain.table.journal.passages import passages_in, unmarked
from rollbook_domain.table.journal.splices import differences
from rollbook_domain.table.journal.writing import revision_of
from rollbook_domain.views.cache import ProjectionCache

MOST_LISTED = 200  # pages, or folders, in one answer
MOST_MATCHES = 20
MOST_TAGS = 500


class Counted(Struct, frozen=True):
    name: str
    pages: int


class JournalFolder(Struct, frozen=True):
    """Both lists are in order of name, and start at `offset`."""

    folders: list[Counted]  # each with all the pages inside it
    pages: list[Target]
    more: int | None  # the `offset` that goes on


class JournalTags(Struct, frozen=True):
    tags: list[Counted]  # the commonest first


class JournalMatches(Struct, frozen=True):
    matches: list[Target]


class JournalLinks(Struct, frozen=True):
    links: dict[str, Target]  # without those that lead nowhere


class PagePart(Struct, frozen=True, omit_defaults=True):
    """A stretch of a page. A secret passage comes without its marks."""

    text: str
    owner: str = ""  # of a secret passage: `gm` or a seat
    passage: int | None = None  # its number for `reveal_passage`, if it is the viewer's own


class JournalPage(Struct, frozen=True):
    """A page or an NPC. Anything else that a link leads to has only its names and backlinks."""

    target: Target
    names: list[str]  # all that it answers to
    backlinks: list[Target]
    more_backlinks: int
    seat: str | None = None
    readers: tuple[str, ...] = ()
    revision: int = 0
    body: str = ""  # names the text that `…/notes/{id}/{body}` gives for editing
    parts: list[PagePart] = []
    tags: list[str] = []
    links: dict[str, Target] = {}
    pins: list[Target] = []  # boards


class Pin(Struct, frozen=True):
    page: Target
    x: int
    y: int


class JournalPins(Struct, frozen=True):
    pins: list[Pin]


class PageRevision(Struct, frozen=True):
    seq: int
    at: int
    seat: str
    title: str
    added: int  # characters
    removed: int
    shared: bool  # it gave the page other readers
    undone: bool


class PageHistory(Struct, frozen=True):
    revisions: list[PageRevision]  # oldest first


class TextChange(Struct, frozen=True, omit_defaults=True):
    text: str
    change: str = ""  # `added` or `removed`


class PageVersion(Struct, frozen=True):
    """An NPC's `title` is their name, and their `text` is what the table knows."""

    title: str
    text: str
    changes: list[TextChange]  # from the revision before it
    gm_notes: str = ""
    gm_changes: list[TextChange] = []


BODIES = (
    *(JournalFolder, JournalTags, JournalMatches, JournalLinks, JournalPage, JournalPins),
    *(PageHistory, PageVersion),
)


def _in_order(name: str) -> str:
    """`Session 2` comes before `Session 10`. Strings sort far faster than lists of them."""
    parts = re.split(r"(\d+)", same_name(name))
    return "\1".join([part.zfill(12) if part.isdecimal() else part for part in parts])


def _by_name(targets: Iterable[Target]) -> list[Target]:
    return sorted(targets, key=lambda target: f"{_in_order(target.name)}\0{target.id}")


def _listing(folders: Counter[str], pages: list[Target], offset: int) -> JournalFolder:
    end = offset + MOST_LISTED
    names = sorted(folders, key=_in_order)[offset:end]
    more = end if max(len(folders), len(pages)) > end else None
    return JournalFolder([Counted(n, folders[n]) for n in names], _by_name(pages)[offset:end], more)


def folder_listing(found: JournalIndex, folder: str, offset: int = 0) -> JournalFolder:
    inside = f"{folder}/" if folder else ""
    folders, pages = Counter[str](), []
    for shard in found.shards.values():
        for name, keys in shard.filed.items():
            if name == folder:
                pages += [shard.targets[key] for key in keys]
            elif name.startswith(inside):
                folders[name.removeprefix(inside).partition("/")[0]] += len(keys)
    return _listing(folders, pages, offset)


def tag_listing(found: JournalIndex, tag: str, offset: int = 0) -> JournalFolder:
    """`#place` also finds `#place/town`."""
    wanted = f"{same_name(tag.lstrip('#'))}/"
    pages = {
        key: shard.targets[key]
        for shard in found.shards.values()
        for name, keys in shard.tagged.items()
        if f"{name}/".startswith(wanted)
        for key in keys
    }
    return _listing(Counter(), list(pages.values()), offset)


def tags_in(found: JournalIndex) -> JournalTags:
    tags = Counter[str]()
    for shard in found.shards.values():
        tags.update({name: len(keys) for name, keys in shard.tagged.items()})
    first = nsmallest(MOST_TAGS, tags, key=lambda name: (-tags[name], name))
    return JournalTags([Counted(name, tags[name]) for name in first])


def matches_for(found: JournalIndex, typed: str) -> JournalMatches:
    """The names that hold every typed word, with those that begin so first."""
    wanted = same_name(typed).strip()
    words = wanted.split()
    ranked = nsmallest(
        2 * MOST_MATCHES,
        (pair for pair in found.names() if all(word in pair[0] for word in words)),
        key=lambda pair: (not pair[0].startswith(wanted), len(pair[0]), pair[0], pair[1].rank),
    )
    matches: dict[str, Target] = {}
    for _, (_, name, target) in ranked:
        matches.setdefault(target.id, replace(target, alias="" if name == target.name else name))
    return JournalMatches(list(matches.values())[:MOST_MATCHES])


def links_to(found: JournalIndex, links: Iterable[str], folder: str = "") -> dict[str, Target]:
    return {link: target for link in links if (target := found.resolve(link, folder))}


def parts_of(page: Page, viewer: Viewer) -> list[PagePart]:
    own = seen.owner_seen(page, viewer)
    secrets = [
        (at, PagePart(unmarked(passage), owner, number if owner == own else None))
        for owner, layer in seen.layers_seen(page, viewer).items()
        for number, (at, passage) in enumerate(passages_in(layer))
    ]
    parts: list[PagePart] = []
    place = 0
    for at, secret in sorted(secrets, key=lambda pair: pair[0]):
        parts += PagePart(page.text[place:at]), secret
        place = at
    return [part for part in (*parts, PagePart(page.text[place:])) if part.text]


def page_for(cache: ProjectionCache, viewer: Viewer, key: str) -> JournalPage:
    found = cache.get(index, viewer)
    target = found.target(key)
    if target is None:
        raise NotFound("There is no such page. It may have been put away.")
    backlinks = _by_name(found.backlinks(key))
    more = max(0, len(backlinks) - MOST_LISTED)
    shown = JournalPage(target, found.names_of(key), backlinks[:MOST_LISTED], more)
    if target.kind == "npc":
        npc = cache.get(npcs.as_seen, viewer)[key]
        parts = [PagePart(npc.description)]
        parts += [PagePart(f"\n\n{npc.gm_notes}", THE_GM)] if npc.gm_notes else []
        links = links_to(found, facets_of("".join(part.text for part in parts)).links)
        body = cache.get(npcs.summaries, viewer)[key].body
        return replace(shown, revision=npc.revision, body=body, parts=parts, links=links)
    if (page := cache.state.table.notes.get(key)) is None:
        return shown
    written = {link: None for facets in seen.facets_seen(page, viewer) for link in facets.links}
    pinned = [board for board in page.pins if _pin_in_sight(cache, viewer, page, board)]
    return replace(
        shown,
        seat=page.seat,
        readers=page.readers,
        revision=revision_of(page, seen.owner_seen(page, viewer)),
        body=seen.body_seen(page, viewer),
        parts=parts_of(page, viewer),
        tags=tags_of(page, viewer),
        links=links_to(found, written, page.folder),
        pins=[board for board in map(found.target, pinned) if board],
    )


def _pin_in_sight(cache: ProjectionCache, viewer: Viewer, page: Page, key: str) -> bool:
    board = cache.state.table.boards.get(key)
    if board is None or viewer.is_gm:
        return board is not None
    return not board.secret and is_uncovered(board, *page.pins[key])


def pins_on(cache: ProjectionCache, viewer: Viewer, board: str) -> JournalPins:
    pins = [
        Pin(shard.targets[key], *shard.pages[key].pins[board])
        for shard in cache.get(index, viewer).shards.values()
        for key in shard.pinned.get(board, ())
        if _pin_in_sight(cache, viewer, shard.pages[key], board)
    ]
    return JournalPins(sorted(pins, key=lambda pin: (pin.y, pin.x, pin.page.id)))


def history_of(versions: Iterable[Version]) -> PageHistory:
    revisions, before = [], None
    for one in versions:
        splices = differences(before.text if before else "", one.text, near=0)
        splices += differences(before.gm_notes if before else "", one.gm_notes, near=0)
        added, removed = sum(len(s.text) for s in splices), sum(s.cut for s in splices)
        shared = before is not None and before.audience != one.audience
        revisions.append(
            PageRevision(one.seq, one.at, one.seat, one.title, added, removed, shared, one.undone)
        )
        before = before if one.undone else one
    if not revisions:
        raise NotFound("There is no such page.")
    return PageHistory(revisions)


def version_at(versions: Iterable[Version], seq: int) -> PageVersion:
    text = gm_notes = ""
    for one in versions:
        if one.seq == seq:
            changes, gm_changes = _changes(text, one.text), _changes(gm_notes, one.gm_notes)
            return PageVersion(one.title, one.text, changes, one.gm_notes, gm_changes)
        if not one.undone:
            text, gm_notes = one.text, one.gm_notes
    raise NotFound("There is no such revision.")


def _changes(before: str, after: str) -> list[TextChange]:
    changes, place = [], 0
    for splice in differences(before, after, near=3):
        changes.append(TextChange(before[place : splice.at]))
        changes.append(TextChange(before[splice.at : splice.end], "removed"))
        changes.append(TextChange(splice.text, "added"))
        place = splice.end
    changes.append(TextChange(before[place:]))
    return [change for change in changes if change.text]
