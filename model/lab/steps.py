"""Long experiments are generators, so that one process can take turns between several.

A generator yields None after each slice of work, and its whole result so far whenever that has
grown. It holds no lock and leaves no trace on the model between yields: drop it to stop it.
"""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, ParamSpec, TypeAlias

from ..questions import Result as Result

Given = ParamSpec("Given")
Steps: TypeAlias = Iterator[Result | None]
NO_ROOM: Any = object()
"""Yielded instead, when an experiment cannot begin until another has ended and freed its model."""


def run_to_end(steps: Steps[Result]) -> Result:
    """Run an experiment to its end, and return its last result."""
    return [result for result in steps if result is not None][-1]


def in_steps(experiment: Callable[Given, Steps[Result]]) -> Callable[Given, Result]:
    """Calling the decorated generator runs it to its end. The worker unwraps it to take turns."""

    @wraps(experiment)
    def run(*given: Given.args, **named: Given.kwargs) -> Result:
        return run_to_end(experiment(*given, **named))

    return run
