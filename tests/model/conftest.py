import pytest
from hypothesis import HealthCheck, settings

from wordlens.model.storage.library import Library

from ..fixtures.samples import label_table, tiny_experiment

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def library(tmp_path):
    """A home folder that holds the experiment `tiny` and its label set `things`."""
    library, experiment = Library(tmp_path / "home"), tiny_experiment()
    library.add_labels(experiment.corpus, label_table())
    library.save(experiment)
    return library
