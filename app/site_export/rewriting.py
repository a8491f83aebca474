"""Makes a rendered page stand alone. A control that is not known to work there does not stay."""

import re
from dataclasses import dataclass
from typing import Any

from bs4 import BeautifulSoup, Tag

from ..rendering.page import Page
from ..rendering.templating import templates
from ..views.site import NEIGHBOURS
from .choices import CHOOSING, Alternative, choices_of
from .crawling import OPTIONAL_MODEL, WORD_SEARCH, Rendered
from .links import ABOUT, SiteLinks
from .locations import Location
from .word_packs import list_file

_LEFT_OUT = (
    ".twin, .missing, .needs-server, [data-polls], [hx-post], [type=hidden], datalist, "
    "a[data-native], a[download], button:not([name], [data-play], [data-presents])"
)
_TYPED = "textarea, [type=text], [type=search]"
_MENUS = ".brand, .sections a, .tabs a, .further a, .onward a"
_LISTED = ":is(nav, .examples) a, a.button"
_SERVERS_OWN = re.compile(r"hx-|data-(sets|keeps)$|form$")


def standing_alone(
    location: Location, rendered: Rendered, links: SiteLinks, frames: str | None
) -> str:
    """`frames` is the file that its map plays from."""
    page = _Rewriter(BeautifulSoup(rendered.html, "html.parser"), rendered.shown, links)
    if rendered.needs_server(page.soup):
        page.fill(".view", "no_view")
    elif rendered.shown.lacks:
        page.fill(OPTIONAL_MODEL, "no_result")
    page.drop_what_needs_a_server()
    page.relink()
    page.turn_choices_into_links()
    page.fix_fields()
    if location == Location(NEIGHBOURS, location.subject):
        word = field["value"] if (field := page.soup.select_one(WORD_SEARCH)) else ""
        page.fill("#result", "looked_up", words=list_file(location.subject), word=word)
    page.finish(frames)
    return str(page.soup)


@dataclass
class _Rewriter:
    soup: BeautifulSoup
    view: Page
    links: SiteLinks
    lost_a_control: bool = False

    def fill(self, selector: str, macro: str, **values: Any) -> None:
        for tag in self.soup.select(selector):
            tag.clear()
            tag.append(_made(macro, **values))

    def drop_what_needs_a_server(self) -> None:
        for tag in self.soup.select(_LEFT_OUT):
            tag.extract()
        for form in self.soup.select("form"):
            form.name, form.attrs = "div", {"class": form.get_attribute_list("class")}
        for writer in self.soup.select("[data-widget=writer]"):
            del writer["data-widget"]

    def relink(self) -> None:
        menus, listed = (set(map(id, self.soup.select(kind))) for kind in (_MENUS, _LISTED))
        for link in self.soup.select("a[href^='/']"):
            address, links = str(link["href"]), self.links
            file = links.to_view(address) if id(link) in menus else links.to(Location.at(address))
            if file:
                link["href"] = file
                if link.has_attr("data-sets"):
                    link["data-stays"] = ""
            else:
                self.lost_a_control |= link.has_attr("data-sets")
                link.extract() if id(link) in listed else _disarm(link)
        for group in self.soup.select(".examples, .switch, .tabs, .further"):
            if len(group("a")) < (2 if "tabs" in group["class"] else 1):
                group.extract()

    def turn_choices_into_links(self) -> None:
        for control in self.soup.select(CHOOSING):
            choices = choices_of(control, self.view)
            files = [self.links.to(choice.location) for choice in choices]
            self.lost_a_control |= not any(files)
            if control.name == "button":
                _disarm(control, files[0])
            elif control.get("type") == "radio":
                _disarm_radio(control, files[0])
            else:
                self._switch(control, choices, files)
        for emptied in self.soup.select("[type=checkbox], .choices:not(:has(a))"):
            emptied.extract()

    def fix_fields(self) -> None:
        for field in self.soup.select(WORD_SEARCH):
            look_up, word = Location(NEIGHBOURS, self.view.chosen.name).file, field.get("value")
            form = _made("search", look_up=look_up, word=word, hint=field.get("placeholder"))
            (field.find_parent("label") or field).replace_with(form)
            for maps in self.soup.select("[data-tool]"):
                maps["data-look-up"] = look_up
        for field in self.soup.select(_TYPED):
            if field.find_parent("form"):
                continue
            self.lost_a_control = True
            if text := str(field.get("value", field.text)).strip():
                field.replace_with(_made("fixed", text=text))
            else:
                (field.find_parent("label") or field).extract()

    def finish(self, frames: str | None) -> None:
        self.fill("footer", "footer")
        if self.lost_a_control and (main := self.soup.select_one(".view") or self.soup.main):
            (main.select_one(".ask:has(.fixed)") or main).append(_made("fewer_controls"))
        for maps in self.soup.select("[data-frames]"):
            maps["data-frames"] = frames or ""
        for asset in self.soup.select("[src], link"):
            where = "href" if asset.name == "link" else "src"
            asset[where] = str(asset[where]).rpartition("/")[2].replace("main.js", "exported.js")
        for slot in self.soup.select("#page-error"):
            slot.insert_after(_made("not_served"))
        for tag in self.soup.find_all():
            tag.attrs = {name: tag[name] for name in tag.attrs if not _SERVERS_OWN.match(name)}

    def _switch(self, control: Tag, choices: list[Alternative], files: list[str | None]) -> None:
        """A list or a slider becomes a row of links, or else just says what was chosen."""
        kept = [(choice, file) for choice, file in zip(choices, files, strict=True) if file]
        chosen = next((choice.title for choice in choices if choice.is_current), None)
        if len(kept) > 1:
            control.replace_with(_made("switch", choices=kept))
        elif chosen:
            control.replace_with(_made("fixed", text=chosen))
        else:
            (control.find_parent("label") or control.find_parent("div") or control).extract()


def _made(macro: str, **values: Any) -> BeautifulSoup:
    macros = templates.get_template("macros/exported.html").make_module({"about": ABOUT})
    return BeautifulSoup(getattr(macros, macro)(**values), "html.parser")


def _disarm(control: Tag, file: str | None = None) -> None:
    """It keeps its look, as a link to the file or else as plain text."""
    looks = {name: control[name] for name in ("class", "style", "dir") if control.has_attr(name)}
    is_current = "true" in (control.get("aria-pressed"), control.get("aria-current"))
    inert = "g" if control.find_parent("svg") else "span"
    control.name, control.attrs = "a" if file else inert, looks
    control.attrs |= {"href": file, "data-stays": ""} if file else {"data-inert": ""}
    control.attrs |= {"aria-current": "true"} if is_current else {}


def _disarm_radio(radio: Tag, file: str | None) -> None:
    label = radio.find_parent("label")
    radio.extract()
    if label and file:
        label["aria-current"] = str(radio.has_attr("checked")).lower()
        _disarm(label, file)
    elif label and label.find_parent(class_="choices"):
        label.extract()
