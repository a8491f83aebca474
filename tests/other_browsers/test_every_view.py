"""Every declared view opens, unfolds, and shows after its controls what a reload shows."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from wordlens.app.views.site import VIEWS

from ..browser.operating import A_SENTENCE, CONTROLS, FIND_CONTROLS, READ, TYPED, UNFOLD
from .conftest import FITS

ADDRESSES = [
    *(view.example for view in VIEWS if view.only_reads),
    *("/lessons/tour", "/glossary", "/transformer?model=one-head&stage=attention"),
    *("/write/ask?discovery=2", "/write/ask?discovery=3"),
]
# The pickers lead to other pages, and the last three move by themselves or need a drag.
LEFT_OUT = {"select-one experiment", "select-one labels", "select-one model"}
LEFT_OUT |= {"button Play", "button Keep writing", "chart zoom"}
CLICK = "link => link.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }))"


def controls(page):
    page.run(UNFOLD, CONTROLS)
    page.drawn()
    return page.run(FIND_CONTROLS)


def operate(page, kind, control):
    manner, name = kind.split(" ", 1)
    page.run("control => control.scrollIntoView({ block: 'center' })", control)
    if manner in ("text", "search", "textarea"):
        control.send_keys(Keys.CONTROL, "a")
        control.send_keys(TYPED.get(name, A_SENTENCE), Keys.TAB)
    elif manner == "select-one":
        other = control.find_elements("css selector", "option:enabled:not(:checked)")[-1]
        Select(control).select_by_value(other.get_property("value"))
    elif manner == "range":
        is_least = control.get_property("value") == control.get_dom_attribute("min")
        control.send_keys(Keys.END if is_least else Keys.HOME)
    elif manner == "map":
        control.find_element("css selector", "[title='Zoom in']").click()
    elif page.run("control => control instanceof SVGElement", control):
        page.run(CLICK, control)  # the drivers refuse to click a link inside an SVG
    else:
        page.run("control => control.labels?.[0] ?? control", control).click()


def shown(page):
    page.run(UNFOLD, "*")
    page.drawn()
    return page.run(READ)


@pytest.mark.parametrize("address", ADDRESSES)
def test_each_control_leads_to_what_a_reload_shows(visit, address):
    for kind in sorted(controls(visit(address)).keys() - LEFT_OUT):
        page = visit(address)
        of_that_kind, was_at = controls(page)[kind], page.driver.current_url
        operate(page, kind, of_that_kind[len(of_that_kind) // 2])
        page.until_it_leaves(was_at, kind)
        here = shown(page)
        page.reload()
        fresh = shown(page)
        for aspect in here:
            assert here[aspect] == fresh[aspect], f"{aspect}, after “{kind}” at {address}"


@pytest.mark.parametrize("address", ADDRESSES)
def test_it_fits_with_every_fold_open(visit, address):
    page = visit(address)
    while folded := page.all("details.fold:not([open]) > summary"):
        page.run("summary => summary.scrollIntoView({ block: 'center' })", folded[0])
        folded[0].click()
        page.drawn()
    assert page.run(FITS)
    assert [error.text for error in page.all("main .error") if error.text] == []


def test_a_term_explains_itself_and_the_tour_carries_a_sentence(visit):
    page = visit("/lessons/tour")
    assert page.find("a.defined").value_of_css_property("text-decoration-style") == "dotted"
    page.click("a.defined", "tokens")
    page.find("dialog", "A piece of text")
    page.click("dialog button", "Close")
    page.until(lambda: not page.all("dialog"))

    operate(page, "text text", page.find("#text"))
    while onward := [link for link in page.all(".turning a") if "Next" in link.text]:
        was_at = page.driver.current_url
        onward[0].click()
        page.until_it_leaves(was_at, "Next")
        assert A_SENTENCE.replace(" ", "+") in page.driver.current_url
        assert page.run(FITS) and not [error for error in page.all("main .error") if error.text]
    assert "screen=" in page.driver.current_url
