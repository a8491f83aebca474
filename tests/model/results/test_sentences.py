"""What the small model's results say about a typed sentence."""

import pytest

from wordlens.model.results.walkthrough import walk_through


def test_each_run_names_what_made_its_changed_weights(reference):
    walk = walk_through(
        reference, None, "she was very", softness="even", weights={"real": [1, 0, 1]}
    )
    real, shuffled = walk.runs.values()
    assert (real.look_up, real.changed_weights) == ("Your weights", [0.5, 0, 0.5])
    assert (shuffled.look_up, shuffled.changed_weights) == ("Even", pytest.approx([1 / 3] * 3))
    assert walk_through(reference, None, "she was very").runs["real"].look_up == "As trained"
