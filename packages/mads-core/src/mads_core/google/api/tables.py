"""A table says where each field of a type lies in a resource, for reading and for writing alike."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from mads_core.google.api.port import Json
from mads_core.support.money import Cents

Value = TypeVar("Value")
# By dotted paths, as a query and an update mask spell them. None clears a field.
Values = dict[str, Any]

_MICROS_IN_A_CENT = 10_000


@cache
def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


@cache
def _steps(path: str) -> tuple[str, ...]:
    return tuple(map(camel, path.split(".")))


def at(body: Any, path: str, default: Any = None) -> Any:
    """A reply leaves out whatever has its default value."""
    for name in _steps(path):
        if (body := body.get(name)) is None:
            return default
    return body


def nested(values: Values) -> Json:
    """As a request spells it. What holds only cleared fields is still there: so is a strategy chosen."""
    body: Json = {}
    for path, value in values.items():
        *outer, name = _steps(path)
        holder = body
        for each in outer:
            holder = holder.setdefault(each, {})
        if value is not None:
            holder[name] = value
    return body


class Codec(NamedTuple):
    """`read` is given None for a field that the reply leaves out. A message is selected by its `leaves`."""

    write: Callable[[Any], Any]
    read: Callable[[Any], Any]
    leaves: tuple[str, ...] = ()


def cents_of(micros: Any) -> Cents:
    return round(float(micros or 0) / _MICROS_IN_A_CENT)


def choice(words: Mapping[Any, str | None], otherwise: Any = None) -> Codec:
    meanings = {word: value for value, word in words.items()}
    return Codec(words.__getitem__, lambda word: meanings.get(word, otherwise))


TEXT = Codec(lambda text: text or None, lambda text: text or "")
TEXTS = Codec(list, lambda texts: tuple(texts or ()))
FLAG = Codec(bool, bool)
MONEY = Codec(
    lambda cents: str(cents * _MICROS_IN_A_CENT) if cents else None, lambda each: cents_of(each) or None
)
PAGE = Codec(lambda url: [url] if url else None, lambda urls: urls[0] if urls else "")
DATE = Codec(lambda day: day and day.isoformat(), lambda text: date.fromisoformat(text) if text else None)
AD_TEXTS = Codec(
    lambda texts: [{"text": text} for text in texts],
    lambda texts: tuple([each["text"] for each in texts or ()]),
)


class Table(Generic[Value]):
    """Each field is its path, or its path and its codec. A plain path holds a text."""

    def __init__(self, kind: Callable[..., Value], /, **fields: str | tuple[str, Codec]) -> None:
        self._kind = kind
        self._fields = [
            (name, each, TEXT) if isinstance(each, str) else (name, *each) for name, each in fields.items()
        ]

    def selected(self, resource: str) -> Iterator[str]:
        for _, path, codec in self._fields:
            yield from [f"{resource}.{path}.{leaf}" for leaf in codec.leaves] or [f"{resource}.{path}"]

    def as_message(self) -> Codec:
        """For a field that holds one of these, or nothing."""
        return Codec(
            lambda value: value and nested(self.write(value)),
            lambda body: self.read(body) if body else None,
            tuple(path for _, path, _ in self._fields),
        )

    def as_list(self) -> Codec:
        one = self.as_message()
        return Codec(
            lambda values: [*map(one.write, values)], lambda bodies: tuple(map(self.read, bodies or ()))
        )

    def write(self, value: Value) -> Values:
        return {path: codec.write(getattr(value, name)) for name, path, codec in self._fields}

    def read(self, body: Json, **others: Any) -> Value:
        return self._kind(
            **{name: codec.read(at(body, path)) for name, path, codec in self._fields}, **others
        )
