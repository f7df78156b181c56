"""Reading the tables of business.toml so that every problem is gathered, each with its key."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from mads_core.errors import InputError
from mads_core.google.limits import Span
from mads_core.input.values import Reader, nearest
from mads_core.support.text import clean, quoted, shorten

T = TypeVar("T")


class Section:
    """One table. A value that is absent or wrong reads as None or empty, so that reading can go on.

    The keys that are asked for are the known ones; `finish` reports the others.
    """

    def __init__(self, table: Mapping[str, Any], path: str = "", parent: "Section | None" = None) -> None:
        self._table = table
        self._path = path
        self._known: list[str] = []
        self._inner: dict[str, Section] = {}
        # By key, the path of the table that an inherited value is written in.
        self._homes: dict[str, str] = {}
        self._problems: list[str] = [] if parent is None else parent._problems
        self._family: list[Section] = [] if parent is None else parent._family
        self._family.append(self)

    def __contains__(self, key: str) -> bool:
        return key in self._table

    @property
    def is_empty(self) -> bool:
        return not self._table

    def is_set(self, path: str) -> bool:
        """Whether the file gives a key such as `brand.logo`, be its value valid or not."""
        table, _, key = path.rpartition(".")
        return any(section._path == table and key in section._table for section in self._family)

    def refuse(self, key: str, message: str) -> None:
        self._problems.append(f"{self._path_to(key)}: {message}")

    def optional(self, key: str, read: Reader[T]) -> T | None:
        value = self._take(key)
        return None if value is None else self.check(key, value, read)

    def required(self, key: str, read: Reader[T]) -> T | None:
        if self._table.get(key) is None:
            self.refuse(key, f"is required; add it under [{self._path}]")
        return self.optional(key, read)

    def check(self, key: str, value: object, read: Reader[T]) -> T | None:
        try:
            return read(value)
        except ValueError as error:
            self.refuse(key, str(error))
            return None

    def each(self, key: str, read: Reader[T], count: Span | None = None) -> tuple[T, ...]:
        """The distinct values of a list."""
        return self.check_each(key, self._take(key), read, count)

    def terms(self, key: str, read: Reader[T], count: Span | None = None) -> tuple[T, ...]:
        """A list of words or names. A lone text with a comma could be one of them or several."""
        value = self._take(key)
        if isinstance(value, str) and "," in value:
            several = ", ".join(quoted(part) for part in value.split(",")[:3] if part.strip())
            self.refuse(key, f"could be one term or several; write [{several}] or [{quoted(value)}]")
            return ()
        return self.check_each(key, value, read, count)

    def check_each(self, key: str, value: object, read: Reader[T], count: Span | None) -> tuple[T, ...]:
        values = (self.check(path, entry, read) for path, entry in self._entries(key, value, count))
        return tuple(dict.fromkeys(value for value in values if value is not None))

    def entries(self, key: str, count: Span) -> Iterator[tuple[str, object]]:
        """The unread entries of a list, each with its key."""
        return self._entries(key, self._take(key), count)

    def section(self, key: str) -> "Section":
        """Always the same one, which so knows every key that is asked of it."""
        if key not in self._inner:
            self._inner[key] = Section(self.optional(key, _table) or {}, self._path_to(key), self)
        return self._inner[key]

    def sections(self, key: str, count: Span) -> Iterator["Section"]:
        """A lone table counts as a list of one."""
        if isinstance(self._table.get(key), Mapping):
            yield self.section(key)
            return
        for path, entry in self.entries(key, count):
            if (table := self.check(path, entry, _table)) is not None:
                yield Section(table, self._path_to(path), self)

    def over(self, base: "Section", own: Iterable[str], without: Container[str]) -> "Section":
        """The `base` table, `without` some keys, and with this one's values for its `own`."""
        values = {key: value for key in own if (value := self._take(key)) is not None}
        inherited = {key: value for key, value in base._table.items() if key not in without}
        section = Section(inherited | values, self._path, self)
        section._homes = dict.fromkeys(inherited.keys() - values.keys(), base._path)
        return section

    def finish(self) -> None:
        """Raise an InputError with the problems of all the tables, if they have any."""
        for section in self._family:
            for key in section._table:
                if key not in section._known and key not in section._homes:
                    section.refuse(shorten(clean(key)), f"unknown key; {section._advice_on(key)}")
        if self._problems:
            raise InputError(*dict.fromkeys(self._problems))

    def _take(self, key: str) -> object:
        self._known.append(key)
        return self._table.get(key)

    def _entries(self, key: str, value: object, count: Span | None) -> Iterator[tuple[str, object]]:
        """A lone value counts as a list of one."""
        entries = [] if value is None else value if isinstance(value, list | tuple) else [value]
        if count and len(entries) not in count:
            self.refuse(
                key,
                f"has {len(entries):,} entries; list {count}" if entries else f"is required; list {count}",
            )
        return (
            (f"{key}[{index}]", entry) for index, entry in enumerate(entries[: count.most if count else None])
        )

    def _path_to(self, key: str) -> str:
        path = self._homes.get(key.partition("[")[0], self._path)
        return f"{path}.{key}" if path else key

    def _advice_on(self, key: str) -> str:
        homes = [other._path for other in self._family if key in other._known and other._path]
        if len(homes) == 1:
            return f"move it to just below the line [{homes[0]}]"
        if meant := nearest(key, self._known):
            return f"did you mean {meant}?"
        return f"the keys here are {', '.join(self._known)}"


def read_alone(table: Mapping[str, Any], name: str, read: Callable[[Section], T]) -> T:
    """Read the table `name` outside a file. An InputError holds all its problems."""
    section = Section(table, name)
    value = read(section)
    section.finish()
    return value


def _table(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise ValueError("must be a table: a heading in square brackets, with its keys below it")
    return value
