"""The same diagram on Step by step and Learn, which change what the one-head model does."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ....model.experiment.record import Experiment, RunName
from ....model.lab.guesses import Guess, NextAfter
from ....model.lab.transformer.journey import Journey
from ....model.lab.transformer.one_head import journey_to_last
from ....model.lab.transformer.recording import TOKEN_LIMIT
from ....model.lab.transformer.stages import Stage
from ....model.results.learning import Learning
from ....model.results.walkthrough import Walkthrough
from .drawing import Link
from .whole import Diagram


def walk_diagrams(
    experiment: Experiment,
    walk: Walkthrough,
    lit: Stage | None = None,
    link: Link | None = None,
) -> dict[RunName, Diagram]:
    """They show any weights that the visitor chose, as the finding does."""
    tokens, diagrams = walk.tokens[: walk.position + 1], {}
    for run, own in walk.runs.items():
        journey = journey_to_last(experiment, run, tokens)
        if own.is_changed:
            guesses = ((guess.word, guess.probability) for guess in own.changed_next)
            mix = np.array(own.changed_weights) @ own.values
            added, after = np.linalg.norm([mix, mix + own.held], axis=1).tolist()
            journey = replace(
                _with(experiment, journey, own.changed_weights, guesses),
                stream=[journey.stream[0], after],
                added=dict.fromkeys(journey.added, added),
            )
        title = f"“{tokens[-1].text}” on its way through the model trained on {run} sentences"
        # The folded rows no longer stand at their positions, so they cannot be picked.
        diagrams[run] = Diagram(
            _folded(journey), title, lit, link if len(tokens) <= TOKEN_LIMIT else None
        )
    return diagrams


def learning_diagrams(experiment: Experiment, learning: Learning) -> dict[RunName, Diagram]:
    """The ribbons are the weights after the step, and the labels give those before it too."""
    tokens, diagrams = learning.tokens[: learning.position + 1], {}
    for run, change in learning.runs.items():
        journey = journey_to_last(experiment, run, tokens, learning.step)
        before, after = (
            _folded(_with(experiment, journey, own.weights, [(learning.target, own.probability)]))
            for own in (change.before, change.after)
        )
        diagrams[run] = Diagram(
            after, f"One more step for the model trained on {run} sentences", earlier=before
        )
    return diagrams


def _with(
    experiment: Experiment,
    journey: Journey,
    weights: list[float],
    guesses: Iterable[tuple[str, float]],
) -> Journey:
    index = experiment.corpus.index
    next_words = [Guess(index.get(word, 0), word, probability) for word, probability in guesses]
    return replace(journey, weights=weights, next=NextAfter("", next_words))


def _folded(journey: Journey) -> Journey:
    """These pages take longer sentences than the diagram has rows, so the first words share one."""
    if len(journey.tokens) <= TOKEN_LIMIT:
        return journey
    folded = len(journey.tokens) - TOKEN_LIMIT + 1
    assert journey.positions is not None
    embeddings, positions = (
        np.vstack([np.full_like(table[:1], np.nan), table[folded:]])
        for table in (journey.embeddings, journey.positions)
    )
    return replace(
        journey,
        tokens=[f"first {folded}", *journey.tokens[folded:]],
        ids=journey.ids[folded - 1 :],
        position=TOKEN_LIMIT - 1,
        embeddings=embeddings,
        positions=positions,
        weights=[sum(journey.weights[:folded]), *journey.weights[folded:]],
    )
