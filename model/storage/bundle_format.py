"""What a bundle holds, and its limits. docs/formats.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import StorageError
from . import experiment_format, space_format
from .atomic_files import RecordKind
from .entries import StoredKind
from .experiment_format import SECOND_SEED, UMAP
from .sentence_format import LAYOUT, SENTENCES
from .space_format import EXTRAS, VECTORS, WORDS

SUFFIX = ".wordlens"
"""Not .zip, which Safari unpacks as it downloads."""
PIECE_BYTES = 2**20

MAX_LABEL_SETS = 200
MAX_VECTORS_BYTES = 8_100_000_000
"""The most numbers that a space may have, and as many for a control."""
MAX_OTHER_BYTES = 500_000_000
"""The limit on all files but a space's vectors, since the others are read into memory."""

NEEDED: dict[StoredKind, tuple[str, ...]] = {
    "experiment": (
        experiment_format.MANIFEST,
        "runs.safetensors",
        "corpus.json",
        "corpus.safetensors",
    ),
    "space": (space_format.MANIFEST, WORDS, VECTORS, EXTRAS),
}
OPTIONAL: dict[StoredKind, tuple[str, ...]] = {
    "experiment": (UMAP, SECOND_SEED),
    "space": (UMAP, SENTENCES, LAYOUT),
}


@dataclass(frozen=True)
class BundleManifest:
    kind: StoredKind
    name: str
    label_sets: int
    """How many were added from files."""
    sizes: dict[str, int]
    checksums: dict[str, str]

    @property
    def label_files(self) -> list[str]:
        return label_file_names(self.label_sets)


BUNDLE = RecordKind(BundleManifest, format=1)


def label_file_names(count: int) -> list[str]:
    """Numbered, since a zip that is made again may garble a name that is not ASCII."""
    return [f"labels-{number}.json" for number in range(1, count + 1)]


def check_limits(sizes: Mapping[str, int], label_sets: int) -> None:
    vectors = sizes.get(VECTORS, 0)
    if vectors > MAX_VECTORS_BYTES:
        raise StorageError(
            f"Its vectors take {vectors / 1e9:,.1f} GB, "
            f"and a bundle's limit is {MAX_VECTORS_BYTES / 1e9:g} GB."
        )
    if (others := sum(sizes.values()) - vectors) > MAX_OTHER_BYTES:
        raise StorageError(
            f"Its files take {others / 1e6:,.0f} MB, and a bundle's limit, "
            f"apart from a space's vectors, is {MAX_OTHER_BYTES / 1e6:g} MB."
        )
    if label_sets > MAX_LABEL_SETS:
        raise StorageError(
            f"It has {label_sets:,} label sets, and a bundle's limit is {MAX_LABEL_SETS}."
        )
