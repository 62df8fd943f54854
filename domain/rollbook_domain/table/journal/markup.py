"""What the journal reads in a page's Markdown: its code and quotes, links, tags and files."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from hashlib import sha256
from itertools import filterfalse, islice
from typing import Any, NamedTuple

import pyromark
import yaml
from msgspec import json

from rollbook_domain.core.journal import Facets
from rollbook_domain.core.values import same_name

MOST_LINKS = 5_000  # that are indexed in one page
MOST_TAGS = 200
_MOST_FRONT_MATTER = 4_000  # characters that are read for tags and aliases
# Every fold parses a page again. With more marks than this, links and tags in its code count too.
_MOST_MARKS = 10_000
_MARKS = "\n`*_~<>[#-+.)&\\"

Span = tuple[int, int]

# A pattern that starts with a fixed character is found far more quickly.
LINK = re.compile(r"\[(?<!\\\[)\[([^\[\]\n]{1,400})\]\]")
FILE = re.compile(r"\]\(file:([0-9a-f]{64})\)")
_TAG = re.compile(r"#(?<!\S#)([\w/-]{1,80})")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
_FENCE = re.compile(rb"`{3,}|~{3,}")
_NAMES_IN_FRONT = re.compile(r"^(?:tags?|alias(?:es)?)[ \t]*:.*(?:\n[ \t-].*)*", re.I | re.M)
_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)


class Blocks(NamedTuple):
    code: list[Span]  # in order. A fence that is never closed isn't code, nor is an indent.
    quotes: list[Span]

    def in_code(self, place: int) -> bool:
        last = bisect_right(self.code, place, key=lambda span: span[0]) - 1
        return last >= 0 and place < self.code[last][1]


NO_BLOCKS = Blocks([], [])


def may_hold_code(text: str) -> bool:
    return "`" in text or "~~~" in text


def cells_in(text: str) -> int:
    """No fewer than its tables have. Short rows are filled out, so a short text can spell many."""
    tables = (paragraph.split("\n") for paragraph in text.split("\n\n") if "|" in paragraph)
    return sum(len(rows) * (1 + max(row.count("|") for row in rows)) for rows in tables)


def _is_quick_to_parse(text: str) -> bool:
    marks = sum(map(text.count, _MARKS))
    return marks <= _MOST_MARKS and marks + cells_in(text) <= _MOST_MARKS


def blocks_in(text: str) -> Blocks:
    data = text.encode()
    code: list[Span] = []
    quotes: list[Span] = []
    events: Iterable[Any] = _MARKDOWN.events_with_range(text)
    for event, place in events:
        if type(event) is not dict:
            continue
        if "Code" in event:
            code.append((place["start"], place["end"]))
        elif type(opened := event.get("Start")) is dict:
            span = place["start"], place["end"]
            if "BlockQuote" in opened:
                quotes.append(span)
            elif type(opened.get("CodeBlock")) is dict and _is_closed(data[span[0] : span[1]]):
                code.append(span)
    if len(data) == len(text):
        return Blocks(code, quotes)
    # The parser counts bytes.
    chars, last = {0: 0}, 0
    for byte in sorted({place for span in (*code, *quotes) for place in span}):
        chars[byte], last = chars[last] + len(data[last:byte].decode()), byte
    return Blocks(*([(chars[a], chars[b]) for a, b in spans] for spans in (code, quotes)))


def _is_closed(block: bytes) -> bool:
    fence, lines = _FENCE.search(block), block.rstrip().rpartition(b"\n")
    last = lines[2].lstrip(b"> \t")
    return bool(fence and lines[1] and last.startswith(fence[0]) and not last.strip(fence[0][:1]))


def target_of(link: str) -> str:
    """What `Name#Heading|label` leads to. In a table, the bar is written `\\|`."""
    return re.split(r"\\?\||#", link, maxsplit=1)[0].strip()


def body_digest(*texts: str) -> str:
    return sha256(json.encode(texts)).hexdigest()[:24]


def files_in(text: str) -> tuple[str, ...]:
    """The SHA-256 of each picture or PDF that a text shows, as `![name](file:SHA256)`."""
    return tuple(dict.fromkeys(FILE.findall(text)))


def facets_of(text: str) -> Facets:
    front = _FRONT_MATTER.match(text)
    needed = may_hold_code(text) and (LINK.search(text) or _TAG.search(text))
    blocks = blocks_in(text) if needed and _is_quick_to_parse(text) else NO_BLOCKS
    targets = map(target_of, islice(_outside_code(LINK, text, 0, blocks), MOST_LINKS))
    tags = _outside_code(_TAG, text, front.end() if front else 0, blocks)
    inline = islice(filterfalse(str.isdecimal, tags), MOST_TAGS)
    named = _properties(front[1] or "") if front else {}
    listed = [tag.lstrip("#") for tags in named.get("tag", ()) for tag in re.split(r"[, ]+", tags)]
    return Facets(
        body_digest(text),
        _distinct(targets, MOST_LINKS),
        _distinct([*listed, *inline], MOST_TAGS),
        _distinct(named.get("ali", ()), MOST_TAGS),
        files_in(text),
    )


def _outside_code(pattern: re.Pattern[str], text: str, start: int, blocks: Blocks) -> Iterable[str]:
    """What the pattern captures, each once."""
    if not blocks.code:
        return dict.fromkeys(pattern.findall(text, start))
    found = pattern.finditer(text, start)
    return dict.fromkeys(one[1] for one in found if not blocks.in_code(one.start()))


def _properties(front: str) -> dict[str, list[str]]:
    """Tags and aliases, by their first letters. Each is read alone, so a bad line spoils one."""
    found: dict[str, list[str]] = {}
    for written in _NAMES_IN_FRONT.findall(front[:_MOST_FRONT_MATTER]):
        try:
            ((name, value),) = yaml.load(written, yaml.BaseLoader).items()
        except (yaml.YAMLError, ValueError, AttributeError, RecursionError):
            continue
        values = value if isinstance(value, list) else [value]
        # YAML's escapes can spell half of a surrogate pair, which can't be stored.
        names = [one.strip() for one in values if isinstance(one, str) and one.isprintable()]
        found[name[:3].lower()] = names
    return found


def _distinct(names: Iterable[str], most: int) -> tuple[str, ...]:
    found: dict[str, str] = {}
    for name in dict.fromkeys(filter(None, names)):
        found.setdefault(same_name(name), name)
    return tuple(found.values())[:most]
