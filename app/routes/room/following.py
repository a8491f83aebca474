"""The room follows the teacher only to what is shared: an address can quote a private text."""

from urllib.parse import parse_qsl, urlencode

from ....model.errors import ConflictError
from ...services import Services
from ...views.declaration import CHOICES

_CHOICES = {choice.name for choice in CHOICES}


def address_for_the_room(services: Services, address: str) -> str:
    """Without a private name that the teacher's links carry along, and that this view ignores."""
    if unshared := services.unshared_at(address.removeprefix(services.settings.prefix)):
        raise ConflictError(
            f"The room cannot follow you there, since you have not shared {unshared[0].title}."
        )
    path, _, query = address.partition("?")
    pairs = parse_qsl(query, keep_blank_values=True)
    choices = {name: value for name, value in pairs if name in _CHOICES}
    if not (choices and services.unshared_at(f"/?{urlencode(choices)}")):
        return address
    return f"{path}?{urlencode([pair for pair in pairs if pair[0] not in _CHOICES])}"
