"""Drawing on a board, a stroke at a time."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from rollbook_domain.core.maps import put
from rollbook_domain.core.refusals import Forbidden, Malformed, Refusal
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.tabletop import Board, Color, Stroke
from rollbook_domain.core.turn import Turn
from rollbook_domain.core.values import Id, counted
from rollbook_domain.table.boards import BoardCommand, BoardEvent, Coordinate, hidden_if

MOST_STROKES = 500  # on one board
MOST_POINTS = 500  # in one stroke
MOST_POINTS_ON_A_BOARD = 20_000


class StrokeDrawn(BoardEvent, frozen=True, tag="stroke_drawn"):
    stroke: str
    drawn: Stroke

    def applied(self, board: Board) -> Board:
        return replace(board, strokes=put(board.strokes, self.stroke, self.drawn))

    def narrate(self, name: Names) -> str:
        return f"{name(self.drawn.seat)} draws on {name(self.board)}."


class StrokesErased(BoardEvent, frozen=True, tag="strokes_erased"):
    strokes: tuple[str, ...]

    def applied(self, board: Board) -> Board:
        gone = set(self.strokes)
        return replace(board, strokes={k: s for k, s in board.strokes.items() if k not in gone})

    def narrate(self, name: Names) -> str:
        return f"{name(self.board)} loses {counted(len(self.strokes), 'stroke')} to the eraser."


class DrawStroke(BoardCommand, frozen=True, tag="draw_stroke"):
    """Draw a line through points, given as x, y, x, y and so on."""

    points: Annotated[tuple[Coordinate, ...], Meta(min_length=2, max_length=2 * MOST_POINTS)]
    color: Color = Color.RED

    def decide(self, turn: Turn[Any]) -> None:
        board = self.found(turn)
        if len(self.points) % 2:
            raise Malformed("`points` holds an x and a y for each point, so its length is even.")
        drawn = sum(len(stroke.points) for stroke in board.strokes.values()) + len(self.points)
        if len(board.strokes) >= MOST_STROKES or drawn > 2 * MOST_POINTS_ON_A_BOARD:
            raise Refusal("This board has all the drawing that it can hold. Erase some first.")
        edges = (board.width, board.height)
        points = tuple([min(place, edges[index % 2]) for index, place in enumerate(self.points)])
        stroke = Stroke(turn.seat, self.color, points)
        turn.emit(StrokeDrawn(self.board, turn.new_id("stroke"), stroke), hidden_if(board.secret))


class EraseStrokes(BoardCommand, frozen=True, tag="erase_strokes"):
    """Rub out strokes of your own or, as the GM, anyone's. Those already gone are passed over."""

    strokes: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=MOST_STROKES)]

    def decide(self, turn: Turn[Any]) -> None:
        board = self.found(turn)
        there = tuple([key for key in dict.fromkeys(self.strokes) if key in board.strokes])
        if not there:
            raise Refusal("There is no such stroke on this board.")
        if not turn.is_gm and any(board.strokes[key].seat != turn.seat for key in there):
            raise Forbidden("You can erase only what you drew yourself.")
        turn.emit(StrokesErased(self.board, there), hidden_if(board.secret))


FEATURE = Feature(commands=[DrawStroke, EraseStrokes], events=[StrokeDrawn, StrokesErased])
