"""Makes a rendered page stand alone. A control that is not known to work there does not stay."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from lxml.etree import XPath
from lxml.html import fragment_fromstring, fragments_fromstring

from ..rendering.page import Page
from ..rendering.templating import templates
from ..views.site import NEIGHBOURS
from .choices import CHOOSING, Alternative, choices_of
from .crawling import OPTIONAL_MODEL, WORD_SEARCH, Rendered
from .elements import Element, around, is_inside, parsed, recast, replace, select, written
from .links import ABOUT, SiteLinks
from .locations import Location
from .word_packs import list_file

_LEFT_OUT = (
    ":is(.twin, .missing, .needs-server, [data-polls], [hx-post]), input[type=hidden], datalist, "
    "a:is([data-native], [download]), button:not(:is([name], [data-play], [data-presents]))"
)
_TYPED = "textarea, input:is([type=text], [type=search])"
_MENUS = "a.brand, :is(.sections, .tabs, .further, .onward) a"
_LISTED = ":is(nav, .examples, .ways-on) a, a.button"
_FOLDS_OF_CONTROLS = "details:not(.method):has(:is(input, select, textarea, button, [data-sets]))"
_WORTH_UNFOLDING = ":is(svg, canvas, table, ol, ul, [data-figure]), a:not(.defined), form"
_SERVERS_OWN = XPath(
    "//@*[starts-with(name(), 'hx-') or contains(' data-sets data-keeps form ', "
    "concat(' ', name(), ' '))]"
)


def standing_alone(
    location: Location, rendered: Rendered, links: SiteLinks, frames: str | None
) -> str:
    """`frames` is the file that its map plays from."""
    page = _Rewriter(parsed(rendered.html), rendered.shown, links)
    if rendered.needs_server(page.root):
        page.fill(".view", "no_view")
    elif rendered.shown.lacks:
        page.fill(OPTIONAL_MODEL, "no_result")
    folds = page.all(_FOLDS_OF_CONTROLS)
    page.drop_what_needs_a_server()
    page.relink()
    page.turn_choices_into_links()
    page.fix_fields()
    page.drop_emptied(folds)
    if location == Location(NEIGHBOURS, location.subject):
        word = next((field.get("value") for field in page.all(WORD_SEARCH)), "")
        for_any_word = page.all("#result > .prejudice")
        page.fill("#result", "looked_up", words=list_file(location.subject), word=word)
        page.all("#result")[0].extend(for_any_word)
    page.finish(frames)
    return written(page.root)


@dataclass
class _Rewriter:
    root: Element
    view: Page
    links: SiteLinks
    lost_a_control: bool = False

    def all(self, selector: str) -> list[Element]:
        return select(self.root, selector)

    def drop(self, selector: str) -> None:
        for element in self.all(selector):
            element.drop_tree()

    def fill(self, selector: str, macro: str, **values: Any) -> None:
        for element in self.all(selector):
            element.text, element[:] = "", fragments_fromstring(_markup(macro, **values))

    def drop_what_needs_a_server(self) -> None:
        self.drop(_LEFT_OUT)
        for form in self.all("form"):
            recast(form, "div", {"class": form.get("class", "")})
        for writer in self.all("[data-widget=writer]"):
            del writer.attrib["data-widget"]

    def relink(self) -> None:
        menus, listed = set(self.all(_MENUS)), set(self.all(_LISTED))
        for link in self.all("a[href^='/']"):
            is_control = "data-sets" in link.attrib
            if file := self.links.to_address(link.get("href"), link in menus):
                link.set("href", file)
                if is_control:
                    link.set("data-stays", "")
            else:
                self.lost_a_control |= is_control
                link.drop_tree() if link in listed else _disarm(link)
        for group in self.all(":is(.examples, .switch, .tabs, .further)"):
            if len(select(group, "a")) < (2 if "tabs" in group.classes else 1):
                group.drop_tree()

    def turn_choices_into_links(self) -> None:
        for control in self.all(CHOOSING):
            choices = choices_of(control, self.view, self.links.locate)
            files = [self.links.to(choice.location) for choice in choices]
            self.lost_a_control |= not any(files)
            if control.tag == "button":
                _disarm(control, files[0])
            elif control.get("type") == "radio":
                _disarm_radio(control, files[0])
            else:
                _switch(control, choices, files)
        self.drop("input[type=checkbox], fieldset.choices:not(:has(a))")

    def fix_fields(self) -> None:
        for field in self.all(WORD_SEARCH):
            look_up, word = Location(NEIGHBOURS, self.view.chosen.name).file, field.get("value")
            form = _made("search", look_up=look_up, word=word, hint=field.get("placeholder"))
            replace(around(field, "label"), form)
        for maps in self.all("[data-tool]"):
            maps.set("data-look-up", Location(NEIGHBOURS, self.view.chosen.name).file)
        for field in self.all(_TYPED):
            if is_inside(field, "form"):
                continue
            self.lost_a_control = True
            # A lesson's own sentence stands in for an empty box.
            usual = field.get("placeholder", "") if "sentence-box" in field.classes else ""
            if text := (field.value or usual).strip():
                replace(field, _made("fixed", text=text))
            else:
                around(field, "label").drop_tree()

    def drop_emptied(self, folds_of_controls: list[Element]) -> None:
        """A fold goes if it has nothing left, or only the labels and hints of its controls."""
        for fold in reversed(self.all("details")):
            is_spent = fold in folds_of_controls or _has_only_its_title(fold)
            if is_spent and not select(fold, _WORTH_UNFOLDING):
                fold.drop_tree()

    def finish(self, frames: str | None) -> None:
        self.fill("footer", "footer")
        if not self.all("main > .lesson"):
            self.root.body.append(_made("way_back"))
        if self.lost_a_control:
            holders = self.all(".ask:has(.fixed)") or self.all(".view") or self.all("main")
            holders[0].append(_made("fewer_controls"))
        for maps in self.all("[data-frames]"):
            maps.set("data-frames", frames or "")
        for asset in self.all("script[src], img, link"):
            where = "href" if asset.tag == "link" else "src"
            asset.set(where, asset.get(where).rpartition("/")[2].replace("main.js", "exported.js"))
        for slot in self.all("p#page-error"):
            slot.addnext(_made("not_served"))
        for attribute in _SERVERS_OWN(self.root):
            del attribute.getparent().attrib[attribute.attrname]


@cache
def _macros() -> Any:
    return templates.get_template("macros/exported.html").make_module({"about": ABOUT})


def _markup(macro: str, **values: Any) -> str:
    return str(getattr(_macros(), macro)(**values)).strip()


def _made(macro: str, **values: Any) -> Element:
    return fragment_fromstring(_markup(macro, **values))


def _has_only_its_title(fold: Element) -> bool:
    title = "".join(summary.text_content() for summary in fold.iterchildren("summary"))
    return str(fold.text_content()).split() == title.split()


def _switch(control: Element, choices: list[Alternative], files: list[str | None]) -> None:
    """A list or a slider becomes a row of links, or else just says what was chosen."""
    kept = [(choice, file) for choice, file in zip(choices, files, strict=True) if file]
    chosen = next((choice.title for choice in choices if choice.is_current), None)
    if len(kept) > 1:
        replace(control, _made("switch", choices=kept))
    elif chosen:
        replace(control, _made("fixed", text=chosen))
    else:
        around(control, "label", "div").drop_tree()


def _disarm(control: Element, file: str | None = None) -> None:
    """It keeps its look, as a link to the file or else as plain text."""
    kept = {name: value for name, value in control.items() if name in ("class", "style", "dir")}
    kept |= {"href": file, "data-stays": ""} if file else {"data-inert": ""}
    if "true" in (control.get("aria-pressed"), control.get("aria-current")):
        kept["aria-current"] = "true"
    recast(control, "a" if file else "g" if is_inside(control, "svg") else "span", kept)


def _disarm_radio(radio: Element, file: str | None) -> None:
    label = around(radio, "label")
    radio.drop_tree()
    if label is not radio and file:
        label.set("aria-current", str("checked" in radio.attrib).lower())
        _disarm(label, file)
    elif any("choices" in group.classes for group in label.iterancestors()):
        label.drop_tree()
