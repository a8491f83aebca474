"""The set of sentences that a page is about."""

from functools import partial

from ....model.errors import NotFoundError, blaming
from ....model.lab.files.model_files import is_downloaded
from ....model.sentences.embedding import sentences_of
from ....model.sentences.search import SET, example_questions
from ....model.vectors.space import Space
from ...rendering.page import Page
from ...rendering.responses import Context


@blaming(SET.name)
def chosen_set(page: Page) -> Space:
    try:
        space = page.library.space(page.value(SET) or page.listings.school_facts)
    except NotFoundError as error:
        raise NotFoundError(str(error), list(page.listings.sets)) from error
    if model := sentences_of(space).model:
        page.cache.watch(partial(is_downloaded, model))
    return space


def about_the_set(space: Space) -> Context:
    """What the form above a search or a map needs, whether or not there is a result."""
    examples = {question: {"text": question} for question in example_questions(space)}
    return {"space": space, "examples": examples}
