"""The sections along the top of every page, and the tabs behind the open one."""

from typing import NamedTuple

from ..views.declaration import CHOICES, Section, View
from ..views.site import SUBTABS, TABS
from .addresses import Addresses


class Link(NamedTuple):
    name: str
    address: str
    is_current: bool
    keeps: str
    """The parameters that it takes along, for a browser whose address is ahead of its page."""
    hint: str | None = None


def sections(addresses: Addresses) -> tuple[Link, ...]:
    return tuple(_section(addresses, section, tabs[0]) for section, tabs in TABS.items())


def _section(addresses: Addresses, section: Section, first: View) -> Link:
    here = addresses.view
    is_open = here is not None and here.section is section
    shares_step = here and here.shares_step and first.shares_step and not is_open
    shared = addresses.step if shares_step else {}
    address = addresses.url(first.path, **shared)
    return Link(section.name, address, is_open, _keeps(addresses, *shared), section.question)


def tabs(addresses: Addresses) -> tuple[Link, ...]:
    here = addresses.view
    if not (here and here.section and here.has_tab and len(TABS[here.section]) > 1):
        return ()
    return tuple(
        _tab(addresses, it, it.name, it is (here.under or here)) for it in TABS[here.section]
    )


def subtabs(addresses: Addresses) -> tuple[Link, ...]:
    here = addresses.view
    sharing = SUBTABS.get(here.under or here, []) if here else []
    return tuple(_tab(addresses, it, it.subtab or it.name, it is here) for it in sharing)


def _tab(addresses: Addresses, view: View, name: str, is_current: bool) -> Link:
    shared = addresses.shared_with(view)
    return Link(name, addresses.url(view.path, **shared), is_current, _keeps(addresses, *shared))


def _keeps(addresses: Addresses, *shared: str) -> str:
    """A choice that turned out not to exist is left behind."""
    sound = (
        it.name for it in CHOICES if (it.name in addresses.query) == (it.name in addresses.carried)
    )
    return " ".join([*sound, *shared])
