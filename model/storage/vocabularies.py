"""Which words a stored experiment or space knows, for offering it in place of another."""

from pathlib import Path

from cachetools.func import lru_cache

from ..errors import StorageError
from ..text.word_list import WordList
from .entries import kind_of
from .experiment_format import read_experiment
from .space_format import read_space
from .stamps import folder_stamp

MOST_REMEMBERED = 16


def stored_vocabulary(folder: Path) -> WordList:
    """It is empty if the files are damaged."""
    return _vocabulary(folder, folder_stamp(folder))


# Opening these through the library would push the space that is in use out of its small cache.
@lru_cache(MOST_REMEMBERED)
def _vocabulary(folder: Path, stamp: object) -> WordList:
    try:
        if kind_of(folder) == "experiment":
            return read_experiment(folder).corpus.word_list
        return read_space(folder).word_list
    except StorageError:
        return WordList([])
