"""One module for each experiment: its result, its science, its finding, and its questions.

Results survive a trip through JSON. A token is a readable string with its leading space. Where one
character takes several tokens, each shows the character and its part, as in "猫 (1/3)". Layers,
heads and positions count from 0. Contrasts, swings, effects and losses are in nats.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from ..questions import LabQuestion


def questions_of(experiment: str) -> list[LabQuestion[Any]]:
    """Those that its module declares, in order, without any that it imports."""
    module = import_module(f"{__name__}.{experiment}")
    named = (value for value in vars(module).values() if isinstance(value, LabQuestion))
    return [question for question in named if question.compute.__module__ == module.__name__]


def all_questions() -> list[LabQuestion[Any]]:
    return [question for module in iter_modules(__path__) for question in questions_of(module.name)]
