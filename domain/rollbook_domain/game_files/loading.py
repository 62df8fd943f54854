"""Reading a game file, and finding one again by its digest.

A log names its game by digest alone. Whoever plays or checks the log keeps each of its files in
memory as a `GameFile`, and for that long `definition_of` finds it.
"""

import re
import tomllib
from functools import cached_property, partial
from hashlib import sha256
from weakref import WeakValueDictionary

import msgspec

from rollbook_domain.game_files.checking import check, check_first
from rollbook_domain.game_files.definition import Definition
from rollbook_domain.game_files.dependencies import dependencies_of
from rollbook_domain.game_files.format import MOST_BYTES, GameRules
from rollbook_domain.game_files.origins import written_at
from rollbook_domain.game_files.problems import BadGameFile, Findings, GameProblem
from rollbook_domain.game_files.shape import check_shape

MEDIA_TYPE = "application/toml"

_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
# tomllib takes time and memory by the square of a dotted key's length.
_ENDLESS_KEY = re.compile(
    r"""(?<![\w-])(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){40}"""
)
_ADVICE = {
    "Invalid value": 'Put text in "quotation marks", and write true or false in lower case.',
    "Cannot overwrite": "This key is given twice.",
    "Cannot declare": "This heading is given twice. Join the two parts.",
    "Illegal character": 'Close the text with ", or use """three""" for text of several lines.',
    "Expected '='": 'Write key = value. A key with a space in it needs "quotation marks".',
    "Expected ']'": 'A heading with a space in it needs "quotation marks" around that part.',
    "Unclosed inline": "A table in {curly brackets} has commas between its keys, and one line.",
    "Invalid initial": "A table in {curly brackets} stays on one line, with no comma at its end.",
    "Unclosed array": "Put a comma after each part of a list, and ] at its end.",
    "Expected newline": 'Put the whole value in "quotation marks", and use \' inside it.',
    "Invalid statement": "A line is a [heading], a key = value, or a comment that starts with #.",
}


def read_toml(text: str) -> dict[str, object]:
    def refused(line: int, message: str) -> BadGameFile:
        return BadGameFile([GameProblem(line, message)])

    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise refused(1, f"A game file holds at most {MOST_BYTES // 1024**2} MiB.")
    # A line at a time, since one search of a large file would hold the interpreter.
    for number, written in enumerate(text.split("\n"), 1):
        if _ENDLESS_KEY.search(written):
            raise refused(number, "This key has too many dots.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise refused(1, "Its brackets are nested too deeply.") from None
    except ValueError as error:
        found, lines = _POSITION.search(str(error)), text.split("\n")
        line = int(found[1] or len(lines)) if found else 1
        cause = _POSITION.sub("", str(error))[:200]
        advice = next((way for start, way in _ADVICE.items() if cause.startswith(start)), "")
        if re.search("= *[“”‘’„]", lines[line - 1]):
            advice = 'Use straight quotation marks ("), and not curly ones.'
        elif lines[line - 1].startswith("```"):
            advice = "Remove the lines of ``` from around the file."
        elif bare := re.search(r"\brange *= *(\d+(?:\+|-\d*))", lines[line - 1]):
            advice = f'A range is text, so write range = "{bare[1]}".'
        elif "\xa0" in lines[line - 1].partition('"')[0]:
            advice = (
                "This line has a non-breaking space, as from a web page. Type its spaces again."
            )
        raise refused(line, f"{cause}. {advice}".rstrip()) from None


def load(text: str) -> tuple[Definition, tuple[GameProblem, ...]]:
    """The game and its warnings, or `BadGameFile`. What one release takes, all later ones must."""
    document, findings = read_toml(text), Findings()
    check_shape(document, findings)
    if not findings.mistakes:
        rules = msgspec.convert(document, GameRules)
        check_first(rules, findings)
    if not findings.mistakes:
        definition = Definition(rules)
        check(definition, findings)
        findings.relocate(partial(written_at, rules))
    if findings.mistakes:
        raise BadGameFile(findings.placed(text))
    dependencies_of(definition)  # now, while a server has this on a thread
    return definition, findings.placed(text)


class GameFile:
    def __init__(self, content: bytes, digest: str) -> None:
        self.content, self.digest = content, digest

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    @cached_property
    def loaded(self) -> tuple[Definition, tuple[GameProblem, ...]]:
        """A large file takes a second, so a server first asks for this on a thread."""
        return load(self.text)


class GameFileMissing(LookupError):
    pass


_in_memory: WeakValueDictionary[str, GameFile] = WeakValueDictionary()


def game_file(content: bytes) -> GameFile:
    """Campaigns of the same game share one."""
    digest = sha256(content).hexdigest()
    return _in_memory.setdefault(digest, GameFile(content, digest))


def game_file_from(text: str) -> GameFile:
    """The same game has the same digest, whatever ends its lines."""
    # Not `\r+`, since only a pattern that starts with a fixed character is found quickly.
    lines = re.sub("\r\r*\n?", "\n", text.removeprefix("\ufeff"))
    return game_file(lines.encode(errors="replace"))


def file_named(digest: str) -> GameFile:
    if (found := _in_memory.get(digest)) is None:
        raise GameFileMissing(f"The game file {digest} is missing.")
    return found


_NO_GAME = Definition(GameRules(title=""))


def definition_of(digest: str) -> Definition:
    return file_named(digest).loaded[0] if digest else _NO_GAME
