"""Word vectors without a network: count which words stand side by side, and compress the table."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ..arrays import Floats, Ints


def ppmi(ids: Ints, vocabulary: int) -> sparse.csr_array:
    """[word, next word]: the log of how much more often they meet than by chance, or 0 if less."""
    ones, shape = np.ones(len(ids) - 1), (vocabulary, vocabulary)
    pairs = sparse.coo_array((ones, (ids[:-1], ids[1:])), shape=shape)
    pairs.sum_duplicates()
    expected = pairs.sum(axis=1)[pairs.row] * pairs.sum(axis=0)[pairs.col] / len(ones)
    pairs.data = np.maximum(np.log(pairs.data / expected), 0)
    return pairs.tocsr()


def counted_vectors(ids: Ints, vocabulary: int, dim: int, both_sides: bool) -> Floats:
    table = ppmi(ids, vocabulary)
    if both_sides:
        table = sparse.hstack([table, table.T])
    directions, sizes, _ = randomized_svd(table, min(dim, vocabulary - 1), random_state=0)
    vectors: Floats = (directions * np.sqrt(sizes)).astype(np.float32)
    return vectors
