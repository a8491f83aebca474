"""Makes a rendered page stand alone. A control that is not known to work there does not stay."""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup

from ..rendering.templating import templates
from ..views.site import NEIGHBOURS
from .choices import CHOOSING, Choice, choices_of
from .crawling import OPTIONAL_MODEL, WORD_SEARCH, Rendered
from .links import ABOUT, Links
from .places import Place
from .word_packs import list_file

_LEFT_OUT = (
    ".twin, .missing, .needs-server, [data-polls], [hx-post], [type=hidden], datalist, "
    "a[data-native], a[download], button:not([name], [data-play], [data-presents])"
)
_TYPED = "textarea, [type=text], [type=search]"
_MENUS = ".brand, .sections a, .tabs a, .subtabs a, .onward a"
_LISTED = ":is(nav, .examples) a, a.button"
_SERVERS_OWN = re.compile(r"hx-|data-(sets|keeps|picks)$|form$")


def standing_alone(place: Place, rendered: Rendered, links: Links, frames: str | None) -> str:
    """`frames` is the file that its map plays from."""
    page = _Page(rendered, links)
    if rendered.needs_server(page.soup):
        page.fill(".view", "no_view")
    elif rendered.shown.lacks:
        page.fill(OPTIONAL_MODEL, "no_result")
    page.drop_what_needs_a_server()
    page.relink()
    page.turn_choices_into_links()
    page.fix_fields()
    if place == Place(NEIGHBOURS, place.subject):
        page.fill("#result", "looked_up", words=list_file(place.subject), word=page.word)
    page.finish(frames)
    return str(page.soup)


class _Page:
    def __init__(self, rendered: Rendered, links: Links) -> None:
        self.soup, self._links = rendered.parsed(), links
        self._view, self._lost_a_control = rendered.shown, False

    @property
    def word(self) -> str:
        field = self.soup.select_one(WORD_SEARCH)
        return str(field["value"]) if field else ""

    def fill(self, selector: str, macro: str, **values: Any) -> None:
        for it in self.soup.select(selector):
            it.clear()
            it.append(self._made(macro, **values))

    def drop_what_needs_a_server(self) -> None:
        for it in self.soup.select(_LEFT_OUT):
            it.extract()
        for it in self.soup.select("form"):
            it.name, it.attrs = "div", {"class": it.get_attribute_list("class")}
        for it in self.soup.select("[data-widget=writer]"):
            del it["data-widget"]

    def relink(self) -> None:
        menus, listed = (set(map(id, self.soup.select(it))) for it in (_MENUS, _LISTED))
        for link in self.soup.select("a[href^='/']"):
            address, links = str(link["href"]), self._links
            if file := links.to_view(address) if id(link) in menus else links.to(Place.at(address)):
                link["href"] = file
                if link.has_attr("data-sets"):
                    link["data-stays"] = ""
            else:
                self._lost_a_control |= link.has_attr("data-sets")
                link.extract() if id(link) in listed else _disarm(link)
        for group in self.soup.select(".examples, .switch, .tabs, .subtabs"):
            if len(group("a")) < (2 if group.name == "nav" else 1):
                group.extract()

    def turn_choices_into_links(self) -> None:
        for control in self.soup.select(CHOOSING):
            choices = choices_of(control, self._view)
            files = [self._links.to(it.place) for it in choices]
            self._lost_a_control |= not any(files)
            if control.name == "button":
                _disarm(control, files[0])
            elif control.get("type") == "radio":
                _disarm_radio(control, files[0])
            else:
                self._switch(control, choices, files)
        for box in self.soup.select("[type=checkbox]"):
            box.extract()
        for group in self.soup.select(".choices"):
            if not group.a:
                group.extract()

    def fix_fields(self) -> None:
        for field in self.soup.select(WORD_SEARCH):
            look_up, word = self._links.look_up(self._view.chosen.name), field.get("value")
            form = self._made("search", look_up=look_up, word=word, hint=field.get("placeholder"))
            (field.find_parent("label") or field).replace_with(form)
            for maps in self.soup.select("[data-tool]"):
                maps["data-look-up"] = look_up
        for field in self.soup.select(_TYPED):
            if field.find_parent("form"):
                continue
            self._lost_a_control = True
            if text := str(field.get("value", field.text)).strip():
                field.replace_with(self._made("fixed", text=text))
            else:
                (field.find_parent("label") or field).extract()

    def finish(self, frames: str | None) -> None:
        self.fill("footer", "footer")
        if self._lost_a_control and (main := self.soup.select_one(".view") or self.soup.main):
            (main.select_one(".ask:has(.fixed)") or main).append(self._made("fewer_controls"))
        for it in self.soup.select("[data-frames]"):
            it["data-frames"] = frames or ""
        for it in self.soup.select("[src], link"):
            where = "href" if it.name == "link" else "src"
            it[where] = str(it[where]).rpartition("/")[2].replace("main.js", "exported.js")
        for it in self.soup.select("#page-error"):
            it.insert_after(self._made("not_served"))
        for it in self.soup.find_all():
            it.attrs = {name: its for name, its in it.attrs.items() if not _SERVERS_OWN.match(name)}

    def _switch(self, control: Tag, choices: list[Choice], files: list[str | None]) -> None:
        """A list or a slider becomes a row of links, or else just says what was chosen."""
        kept = [(it, file) for it, file in zip(choices, files, strict=True) if file]
        chosen = next((it.title for it in choices if it.is_current), None)
        if len(kept) > 1:
            control.replace_with(self._made("switch", choices=kept))
        elif chosen:
            control.replace_with(self._made("fixed", text=chosen))
        else:
            (control.find_parent("label") or control.find_parent("div") or control).extract()

    def _made(self, macro: str, **values: Any) -> BeautifulSoup:
        macros = templates.get_template("macros/exported.html").make_module({"about": ABOUT})
        html: Markup = getattr(macros, macro)(**values)
        return BeautifulSoup(html, "html.parser")


def _disarm(control: Tag, file: str | None = None) -> None:
    """It keeps its look, as a link to the file or else as plain text."""
    looks = {it: control[it] for it in ("class", "style", "dir") if control.has_attr(it)}
    is_current = "true" in (control.get("aria-pressed"), control.get("aria-current"))
    control.name, control.attrs = "a" if file else "span", looks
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
