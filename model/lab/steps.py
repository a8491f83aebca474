"""Long experiments are generators, so that one process can take turns between several.

A generator yields None after each slice of work, and its whole result so far whenever that has
grown. It holds no lock and leaves no trace on the model between yields: drop it to stop it.
"""

from collections.abc import Iterator
from typing import TypeAlias

from ..questions import Result as Result

Steps: TypeAlias = Iterator[Result | None]


def run_to_end(steps: Steps[Result]) -> Result:
    """Run an experiment to its end, and return its last result."""
    return [result for result in steps if result is not None][-1]
