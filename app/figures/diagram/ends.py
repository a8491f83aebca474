"""The diagram's two ends: tokens and embeddings before the blocks, and probabilities after them."""

from markupsafe import escape

from ....model.results.numbers import probability
from ....model.text.corpus import UNKNOWN
from ..svg import LONGEST_LABEL, label, largest_of
from .drawing import ACROSS, Drawing

WIDEST_GUESS = 50


def draw_tokens(drawing: Drawing) -> None:
    canvas, journey, marks = drawing.canvas, drawing.journey, drawing.marks["tokens"]
    drawing.name("tokens", 88, needs_room=True)
    start, height = drawing.along, min(drawing.row_height - 1, 24)
    letters = min(max(len(token.strip()) for token in journey.tokens), LONGEST_LABEL)
    length = canvas.length(86, min(7 * letters + 14, 86))
    for at, (token, row) in enumerate(zip(journey.tokens, drawing.rows, strict=True)):
        corner, size = (start + 1, row - height / 2), (length, height)
        kind = "later" if at > journey.position else "followed" if at == journey.position else ""
        if kind == "followed":
            marks.append(canvas.box(kind, corner, size))
        else:
            drawing.pick(corner, size, f"Follow “{token.strip()}”", position=at)
        marks.append(
            canvas.text(f"token-name {kind}", (start + length - 4, row), label(token), "end", True)
        )
    drawing.along += length + canvas.length(6, 2)


def draw_embeddings(drawing: Drawing) -> None:
    """The followed token then becomes the road, and each earlier one a lane. Later ones stop."""
    canvas, journey, marks = drawing.canvas, drawing.journey, drawing.marks["embeddings"]
    drawing.name("embeddings", 96, needs_room=True)
    tables = [table for table in (journey.embeddings, journey.positions) if table is not None]
    start, top = drawing.along, drawing.rows[0] - drawing.row_height / 2
    whole, largest = canvas.length(88, 52), largest_of(*tables)
    length = whole / 2 - 6 if len(tables) > 1 else whole
    for at, table in enumerate(tables):
        size = (length / table.shape[1], drawing.row_height)
        marks.append(canvas.cells(table, largest, (start + (length + 12) * at, top), size))
    if len(tables) > 1:
        marks += [canvas.text("sign", (start + whole / 2 - 0.4, row), "+") for row in drawing.rows]

    start, end = start + whole + 2, start + whole + canvas.length(42, 30)
    for row, lane in zip(drawing.rows, drawing.lanes[:-1], strict=False):
        marks.append(canvas.line("lane", (start, row), (end, lane)))
    own = [(start, drawing.rows[journey.position]), (end, drawing.road_at)]
    marks += drawing.stream("stream road", drawing.width(journey.stream[0]), *own)
    drawing.road.append((end - 0.5, journey.stream[0]))
    drawing.along = end


def draw_output(drawing: Drawing) -> None:
    """The road divides among the guesses, in proportion to their probabilities."""
    canvas, journey, marks = drawing.canvas, drawing.journey, drawing.marks["output"]
    drawing.name("output", 170)
    start, road = drawing.along + 14, drawing.width(journey.stream[-1])
    end = start + canvas.length(50, 56)
    drawing.road.append((start - 6 * bool(drawing.shape.norm), journey.stream[-1]))
    if drawing.shape.norm:
        drawing.norm((start - 7, drawing.road_at - road / 2 - 6), road + 12)

    guesses = journey.next.guesses
    rare, rest = ("(rare)", "others") if canvas.is_upright else ("a rare word", "all others")
    names = [*(rare if guess.text == UNKNOWN else guess.text for guess in guesses), rest]
    shares = [guess.probability for guess in guesses]
    shares.append(max(1 - sum(shares), 0))
    figures = [">99%" if 0.995 <= share < 1 else probability(share) for share in shares]
    for at, guess in enumerate(drawing.earlier.next.guesses if drawing.earlier else ()):
        figures[at] = f"{probability(guess.probability)} → {figures[at]}"

    edge, slot = drawing.road_at - road / 2, ACROSS / len(shares)
    for at, (name, share, figure) in enumerate(zip(names, shares, figures, strict=True)):
        kind = "best" if at == 0 else "rest" if at == len(guesses) else ""
        leaves, middle = (start, edge + share * road / 2), (at + 0.5) * slot
        stops = [(*leaves, share * road), (end, middle, max(share * WIDEST_GUESS, 0.8))]
        marks.append(canvas.ribbon(f"guess {kind}", *stops))
        marks += [drawing.pulse(leaves, (end, middle))] * (at == 0)
        edge += share * road
        if canvas.is_upright:
            said = label(name, round(slot / 7))
            marks.append(canvas.text(f"guess-name {kind}", (end + 12, middle), said))
            marks.append(canvas.text(f"note {kind}", (end + 28, middle), escape(figure)))
        else:
            said = label(name)
            marks.append(canvas.text(f"guess-name {kind}", (end + 7, middle - 8), said, "start"))
            marks.append(
                canvas.text(f"note {kind}", (end + 7, middle + 9), escape(figure), "start")
            )
    drawing.along = end + canvas.length(106, 38)
