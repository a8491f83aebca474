"""Finds and changes the elements of a rendered page, with lxml."""

import re
from collections.abc import Mapping
from functools import cache
from typing import TypeAlias

from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement, document_fromstring, tostring

Element: TypeAlias = HtmlElement

_compiled = cache(CSSSelector)


def parsed(html: str) -> Element:
    return document_fromstring(html)


def written(root: Element) -> str:
    """Without the templates' indentation, which would take a twentieth of a site."""
    return re.sub(r"\n +<", "\n<", tostring(root, encoding="unicode", doctype="<!doctype html>"))


def select(root: Element, selector: str) -> list[Element]:
    """In the page's order, and with the root itself if that matches."""
    return list(_compiled(selector)(root))


def around(element: Element, *tags: str) -> Element:
    """The nearest ancestor with the first of these tags that any has, or else the element."""
    return next((found for tag in tags for found in element.iterancestors(tag)), element)


def is_inside(element: Element, tag: str) -> bool:
    return around(element, tag) is not element


def recast(element: Element, tag: str, attributes: Mapping[str, str]) -> None:
    element.tag = tag
    element.attrib.clear()
    element.attrib.update(attributes)


def replace(element: Element, new: Element) -> None:
    element.addprevious(new)
    element.drop_tree()
