"""Agreement: how well the sentence encoder and its three controls match people's ratings.

The Lee corpus comes with gensim. It has 50 short news stories, with every pair rated by people
(Lee, Pincombe and Welsh, 2005).
"""

from pathlib import Path

import numpy as np
from gensim.test.utils import datapath
from scipy.stats import pearsonr, spearmanr

from wordlens.model.api import Library, Space
from wordlens.model.arrays import Floats, unit_rows
from wordlens.model.sentences import api
from wordlens.model.text.keywords import KeywordIndex, keywords_of, shuffled

from .tools import Row


def mean_of_words(space: Space, text: str) -> Floats:
    rows = [row for row in map(space.word_list.place, keywords_of(text)) if row is not None]
    return space.runs["real"].unit(rows).mean(axis=0)


def measure() -> list[Row]:
    texts = Path(datapath("lee.cor")).read_text("latin-1").splitlines()
    pairs = np.triu_indices(len(texts), 1)
    ratings = np.loadtxt(datapath("similarities0-1.txt"))[pairs]
    api.download(api.DEFAULT_SENTENCE_MODEL)
    model, everyday = api.load_encoder(api.DEFAULT_SENTENCE_MODEL), Library().space("everyday")
    ways = {
        "the encoder": model.encode(texts),
        "the encoder, with words shuffled": model.encode([*map(shuffled, texts)]),
        "shared words (TF-IDF)": KeywordIndex(texts).weights.toarray(),
        "the mean of everyday's vectors": np.array(
            [mean_of_words(everyday, text) for text in texts]
        ),
    }
    rows: list[Row] = []
    for name, vectors in ways.items():
        cosines = (unit_rows(vectors) @ unit_rows(vectors).T)[pairs]
        rows.append((f"{name}: Pearson's r", pearsonr(ratings, cosines).statistic, ""))
        rows.append((f"{name}: Spearman's ρ", spearmanr(ratings, cosines).statistic, ""))
    return rows
