"""Finds the line of a lesson's file that is at fault, which the TOML parser does not say.

tomllib keeps no positions, and it reports an unclosed string or list where it gave up reading.
"""

import re
from collections import Counter
from collections.abc import Sequence
from tomllib import TOMLDecodeError

KeyPath = tuple[int | str, ...]
"""The keys and indices that lead to a value, such as ("screen", 0, "title")."""

_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | ^[ \t]* \[\[?[ \t]* (?P<heading>[A-Za-z]\w*) [ \t]*\]\]?
    | ^[ \t]* (?P<quote>["']?) (?P<key>[\w-]+) (?P=quote) [ \t]*=
    | (?P<long> "{3}(?:\\.|[^\\])*?"{3,5} | '{3}.*?'{3,5} )
    | "(?!"")(?:\\[^\n]|[^"\\\n])*" | '(?!'')[^'\n]*'
    | (?P<unclosed> "{3} | '{3} | ["'] )
    | (?P<opening> \[ ) | (?P<closing> \] ) | (?P<end> \Z )
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_ENDS_AS_A_VALUE_BEGINS = re.compile(r"""\n[ \t]*\w+[ \t]*=[ \t\[]*["']{3,5}\Z""")

_IN_PLAIN_WORDS = {
    "Invalid value": 'This value cannot be read. Text goes between straight quotation marks, "…".',
    "Expected newline or end of document after a statement": (
        'Something follows the end of this value. Inside a text, write “ and ” or \\" for ".'
    ),
    "Invalid statement": "A line begins with a key, with [[screen]] or [[task]], or with #.",
    "Unclosed array": 'A list is written ["one", "two"], with a comma between its items.',
    "Cannot overwrite a value": (
        "This key was already given. Each screen begins with [[screen]], and the lesson's own "
        "keys go above the first one."
    ),
    "Expected '=' after a key in a key/value pair": (
        'A line is written key = "value". A text of several lines goes between """ and """.'
    ),
}


def line_of(keys: Sequence[int | str], text: str) -> int:
    """The line of a key, or else of the table that lacks it. The lesson itself is at line 1."""
    starts: dict[KeyPath, int] = {(): 0}
    table: KeyPath = ()
    tables = Counter[str]()
    for token in _TOKEN.finditer(text):
        if heading := token["heading"]:
            table = (heading, tables[heading])
            tables[heading] += 1
            starts.setdefault((heading,), token.start())
            starts[table] = token.start()
        elif token["key"]:
            starts[(*table, token["key"])] = token.start()
    prefixes = (tuple(keys[:length]) for length in range(len(keys), -1, -1))
    return _line_at(next(starts[prefix] for prefix in prefixes if prefix in starts), text)


def syntax_fault(error: TOMLDecodeError, text: str) -> str:
    """The line and the cause. The text's lines must end in a plain newline."""
    cause, _, where = str(error).rpartition(" (at ")
    stopped = len(text.rstrip())
    if found := re.match(r"line (\d+), column (\d+)", where):
        lines_before = text.split("\n")[: int(found[1]) - 1]
        stopped = sum(len(line) + 1 for line in lines_before) + int(found[2]) - 1
    unclosed = _first_unclosed(text)
    if unclosed and unclosed[0] <= stopped:
        start, opening = unclosed
        return f"Line {_line_at(start, text)}: {_never_closed(opening)}"
    said = _IN_PLAIN_WORDS.get(cause, f"{cause}.")
    if text.startswith("\N{NO-BREAK SPACE}", stopped):
        said = "There is a no-break space here, as a web page or Word leaves. Type a plain space."
    return f"Line {_line_at(stopped, text)}: {said}"


def _first_unclosed(text: str) -> tuple[int, str] | None:
    """Where the first unclosed string or list starts, and the marks that open it."""
    open_lists: list[int] = []
    for token in _TOKEN.finditer(text):
        # An unclosed long string runs on, and takes the next one's opening marks for its end.
        if token["unclosed"] or (token["long"] and _ENDS_AS_A_VALUE_BEGINS.search(token[0])):
            return token.start(), token[0][:3]
        if token["opening"]:
            open_lists.append(token.start())
        elif open_lists and token["closing"]:
            open_lists.pop()
        elif open_lists and token.lastgroup in ("heading", "key", "end"):
            return open_lists[-1], "["
    return None


def _never_closed(opening: str) -> str:
    if opening == "[":
        return "The [ on this line is never closed with a ]."
    if len(opening) == 3:
        return f"The text that begins here with {opening} is never closed. End it with {opening}."
    return (
        f"The text that begins with {opening} is not closed on this line. End it with a straight "
        f"{opening}, or put a text of several lines between {opening * 3} and {opening * 3}."
    )


def _line_at(offset: int, text: str) -> int:
    return text.count("\n", 0, offset) + 1
