"""A legend has the colours and shapes of the marks in its chart."""

import json

import pytest

from ...fixtures.pages import soup


@pytest.mark.parametrize(
    "address",
    [
        "/evidence/cheats",
        "/evidence/cheats?show=noise,plain",
        "/evidence/cheats?show=designed,plain",
        "/evidence/counting",
        "/axis?words=",
        "/axis?words=&labels=number",
        "/axis?words=&space=everyday&labels=topics",
    ],
)
def test_each_class_looks_in_the_legend_as_it_does_in_the_chart(client, address):
    page = soup(client.get(address))
    legend = {
        (label.text, label.i["style"].removeprefix("color:"), label.i["class"][1])
        for label in page.select(".legend .label")
    }
    drawn = {
        (trace["name"], trace["marker"]["color"], trace["marker"]["symbol"])
        for chart in page.select("[data-figure]")
        for trace in json.loads(chart["data-figure"])["data"]
        if trace.get("marker", {}).get("symbol", "circle-open") != "circle-open"
    }
    assert drawn and legend == drawn
