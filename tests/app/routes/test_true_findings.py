"""A finding answers what was asked, and claims no more than its figures allow."""

import pytest

from ...fixtures.pages import finding

HIDE = "/attention/hide?experiment=reference&text=the+girls+in+the+room"


@pytest.mark.parametrize(
    ("address", "said", "not_said"),
    [
        ("/arithmetic?experiment=reference&sum=door-tea%2Bwalk", "gives", "You can do sums"),
        (f"{HIDE}&first=were&second=was&hidden=1", "between “were” and “was”", "“and”"),
        ("/?space=everyday&words=guitar", "we added", "control"),
        ("/probe?experiment=tuned&labels=verb-form", "no clear lead over the control", "grammar"),
        ("/axis?start=he&end=she&words=him&against=nurse", "than “him” does", "“him”."),
    ],
)
def test_a_finding_stays_true(client, address, said, not_said):
    found = finding(client.get(address).raise_for_status())
    assert said in found and not_said not in found
