"""An example shows the same thing, whichever example or typed words came before it."""

import pytest

from wordlens.app.views.site import FOR_LESSONS

from ...fixtures.pages import finding, soup


def examples(page):
    return {link.text: link["href"] for link in soup(page).select("p.examples a")}


def test_a_word_after_a_pair_is_shown_alone(client):
    pair = client.get(examples(client.get("/word?space=everyday"))["cat & dog"])
    assert "dog" in finding(pair)
    alone = client.get("/word?space=everyday&word=happy")
    assert finding(client.get(examples(pair)["happy"])) == finding(alone)


@pytest.mark.parametrize(
    "view",
    [view for view in FOR_LESSONS.values() if any(each.typed for each in view.parameters)],
    ids=lambda view: view.path,
)
def test_no_example_keeps_what_was_typed(serve, no_models, view):
    typed = {parameter.name: "leftover" for parameter in view.parameters if parameter.typed}
    offered = examples(serve().get(view.path, params=typed))
    assert offered or view.path == "/"  # the map is the only one without examples
    assert [name for name, address in offered.items() if "leftover" in address] == []
