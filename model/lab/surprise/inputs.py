"""What a person types on the Surprise page, whichever model reads it."""

from ...questions import Argument, Examples, typed

# Model-written.
EXAMPLES: Examples = {
    "an odd ending": {"text": "She was so tired that she went home and lay down on the piano."},
    "a fairy tale": {"text": "Once upon a time, there was a little girl who lived in a teapot."},
    "a repeat": {"text": "Red kettles dream softly. Red kettles dream softly."},
    "are or is": {
        "text": "The keys to the cabinet are on the table.",
        "other": "The keys to the cabinet is on the table.",
    },
    "true or false": {
        "text": "The capital of France is Paris.",
        "other": "The capital of France is Rome.",
    },
}


def _if_different(text: str, other: str | None) -> str:
    """The page starts the second text as a copy of the first, which is nothing to compare yet."""
    return other if other and other.strip() and other != text else ""


TEXT = typed("text", EXAMPLES["an odd ending"]["text"])
OTHER = typed("other", None, "A second text, to compare with the first.")
INPUTS = (TEXT, Argument("other", (TEXT, OTHER), _if_different))
