"""Takes the figures of someone else's experiment or space again, from its own weights."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..text.labels import LabelSet
from ..vectors.measures import MEASURES, Measures
from ..vectors.projection import Axes, mapped_words
from ..vectors.space import Scored, Space
from .losses import RECENT_STEPS, hold_out, loss_windows
from .recipe import Recipe
from .record import Experiment, History, Outcome, Run, Scores, Snapshot, latest_step, run_text

# How far an honest figure may be off, since weights are rounded and machines add differently.
SHARE_SLACK, PROBABILITY_SLACK, MAP_SLACK = 0.005, 0.05, 0.02
ROUNDED_WORDS = 2
"""Weights before the last step are stored in float16, which can tip a word or two."""
LOSS_SLACK, MEAN_LOSS_SLACK = 0.1, 0.3
UNCHECKED_SLACK = 0.1
"""How far a measure that cannot be taken again may lie outside the nearest ones that can."""
LONGEST_WINDOW = 512
"""Attention needs memory for the square of this, and a bundle may claim any context."""


def remeasure_space(space: Space, label_sets: Iterable[LabelSet]) -> tuple[Space, bool]:
    """The space with its scores taken again, and whether the stored ones were right."""
    again, agrees = replace(space, known_scores={}), True
    for labels in label_sets:
        for run, stored in space.known_scores.get(labels.hash, {}).items():
            agrees &= _scores_agree(stored, again.scores(labels)[run], labels)
    return again, agrees


def remeasure_experiment(
    experiment: Experiment, label_sets: Iterable[LabelSet]
) -> tuple[Experiment, bool]:
    """The experiment with its figures taken again, and whether the stored ones were right.

    Only the steps with stored weights can be measured, and the other measures must lie near those.
    If any figure fails, the rest cannot be trusted, so the other steps, the other seeds and the
    UMAP view are left out.
    """
    by_hash = {labels.hash: labels for labels in label_sets}
    main = by_hash.get(experiment.main_labels or "")
    # Without the labels that its map was made with, the map's axes cannot be found again.
    has_its_axes = main is not None or experiment.main_labels is None
    corpus, recipe = experiment.corpus, experiment.recipe
    mapped = mapped_words(corpus, main)
    runs = {
        name: _from_snapshots(run, run_text(corpus, name, experiment.seed), recipe, mapped)
        for name, run in experiment.runs.items()
    }
    again = replace(experiment, runs=runs, known_scores={}, umap=None, other_seeds=())
    agrees = all(
        _losses_agree(stored.history, runs[name].history, recipe)
        and (_maps_agree(stored, runs[name]) or not has_its_axes)
        for name, stored in experiment.runs.items()
    )
    # Scores for a label set that did not come along would be shown if it were ever added.
    kept = {key: dict(both) for key, both in experiment.known_scores.items() if key in by_hash}
    for key, both in kept.items():
        for name, measured in again.scores(by_hash[key]).items():
            agrees &= _steps_agree(both[name], measured, by_hash[key])
            agrees &= _between_are_likely(both[name], measured, by_hash[key])
            both[name] = _with_final(both[name], measured, recipe.steps)
    if main:
        agrees &= _seeds_are_likely(experiment, again, main)
    return replace(experiment, known_scores=kept) if agrees else again, agrees


def _from_snapshots(run: Run, ids: Ints, recipe: Recipe, mapped: Ints) -> Run:
    snapshots = list(run.snapshots.values())
    trained, held = hold_out(ids) if recipe.holds_out else (ids, None)
    loss = [_loss(snapshot, trained, recipe) for snapshot in snapshots]
    held_out = None if held is None else [_loss(snapshot, held, recipe) for snapshot in snapshots]
    axes = Axes.of(run.final.embeddings[mapped])
    frames = np.stack([axes.place(snapshot.embeddings) for snapshot in snapshots])
    history = History(list(run.snapshots), loss, held_out, axes.variance)
    return Run(history, frames.astype(np.float16), run.snapshots)


def _loss(snapshot: Snapshot, ids: Ints, recipe: Recipe) -> float:
    """The snapshot's loss, on the same windows of the text as in training."""
    losses = []
    for window in loss_windows(ids, recipe, snapshot.step)[:, : LONGEST_WINDOW + 1]:
        read = snapshot.read(window[:-1].tolist())
        logits = read.next_scores(read.stream)  # (T, V)
        logits -= logits.max(axis=1, keepdims=True)
        right = logits[np.arange(len(logits)), window[1:]]
        losses.append(np.log(np.exp(logits).sum(axis=1)) - right)
    return float(np.concatenate(losses).mean())


def _losses_agree(stored: History, measured: History, recipe: Recipe) -> bool:
    places = [stored.steps.index(step) for step in measured.steps]
    held_out = [stored.held_out_loss[at] for at in places] if stored.held_out_loss else []
    if not _close(held_out, measured.held_out_loss or [], LOSS_SLACK):
        return False
    losses = [stored.loss[at] for at in places]
    if recipe.candidates is not None:
        return _close(losses, measured.loss, LOSS_SLACK)
    # Such a recipe's loss is a mean over recent steps, so it lags. Dropout raises it further.
    for end, (step, loss) in enumerate(zip(measured.steps, losses, strict=True), 1):
        since = measured.steps.index(latest_step(measured.steps, step - RECENT_STEPS))
        passed = measured.loss[since:end]
        highest = np.inf if recipe.dropout else max(passed) + MEAN_LOSS_SLACK
        if not min(passed) - MEAN_LOSS_SLACK <= loss <= highest:
            return False
    return True


def _maps_agree(stored: Run, measured: Run) -> bool:
    frames = stored.frames[[stored.history.steps.index(step) for step in measured.history.steps]]
    same_places = _close(frames, measured.frames, MAP_SLACK * float(np.abs(measured.frames).max()))
    return same_places and abs(stored.history.variance - measured.history.variance) <= SHARE_SLACK


def _steps_agree(stored: Scores, measured: Scores, labels: LabelSet) -> bool:
    return all(
        _scores_agree(
            stored.at(step),
            measured.at(step),
            labels,
            0 if measures is measured.final else ROUNDED_WORDS,
        )
        for step, measures in measured.measures.items()
    )


def _between_are_likely(stored: Scores, measured: Scores, labels: LabelSet) -> bool:
    return all(
        _is_likely(claim, [measured.measures[before], measured.measures[after]], labels)
        for before, after in pairwise(sorted(measured.measures))
        for step, claim in stored.measures.items()
        if before < step < after
    )


def _seeds_are_likely(stored: Experiment, measured: Experiment, labels: LabelSet) -> bool:
    return all(
        _is_likely(claim, [measured.scores(labels)[run].final], labels)
        for seed in stored.other_seeds
        for run, claim in seed.runs.items()
    )


def _is_likely(claim: Measures | Outcome, known: Sequence[Measures], labels: LabelSet) -> bool:
    """A measure on few words moves more by luck, so it is allowed four standard errors."""
    slack = max(UNCHECKED_SLACK, 2 / np.sqrt(len(labels.measured)))
    ranges = ((claim[name], [measures[name] for measures in known]) for name in MEASURES)
    return all(
        share is None or min(near) - slack <= share <= max(near) + slack for share, near in ranges
    )


def _scores_agree(stored: Scored, measured: Scored, labels: LabelSet, words: int = 0) -> bool:
    """Each share may be off by this many `words` more than by rounding."""
    counted = np.tile([len(labels.measured), *labels.sizes], len(MEASURES))
    slack = SHARE_SLACK * np.sqrt(counted[0] / counted) + words / counted
    return _close(stored.measures.every_share, measured.measures.every_share, slack) and _close(
        stored.probabilities, measured.probabilities, PROBABILITY_SLACK
    )


def _with_final(stored: Scores, measured: Scores, step: int) -> Scores:
    """The headline figures are always this machine's own, however close the stored ones were."""
    return Scores(
        stored.measures | {step: measured.measures[step]},
        stored.probabilities | {step: measured.probabilities[step]},
    )


def _close(
    stored: Floats | Sequence[float], measured: Floats | Sequence[float], slack: float | Floats
) -> bool:
    is_same_shape = np.shape(stored) == np.shape(measured)
    return is_same_shape and bool((np.abs(np.subtract(stored, measured)) <= slack).all())
