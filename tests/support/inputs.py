"""Writing an advertiser's files, for tests of the readers."""

import csv
import io

import pytest
import tomlkit
from PIL import Image

from mads_core.errors import InputError
from mads_core.input import load_input

BUSINESS = {
    "name": "Leaf House",
    "url": "https://tea.example/",
    "language": "en-US",
    "locations": ["United States"],
    "goal": "Sell tea online",
    "description": "Leaf House sells loose leaf tea from small gardens.",
}


def write_business(folder, **tables):
    """A valid business.toml with these tables merged in. A value of None removes its key."""
    document = {"business": BUSINESS, "budget": {"daily": 50, "currency": "USD"}}
    for name, table in tables.items():
        if isinstance(table, list):
            document[name] = table
            continue
        merged = document.get(name, {}) | table
        document[name] = {key: value for key, value in merged.items() if value is not None}
    path = folder / "business.toml"
    path.write_text(tomlkit.dumps(document), encoding="utf-8")
    return path


def load(folder, **tables):
    return load_input(write_business(folder, **tables))


def load_with(folder, table, content, **tables):
    """Load a business whose `[catalog]` or `[keywords]` names a file with this content."""
    (folder / "data.csv").write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
    return load(folder, **{table: {"file": "data.csv"}}, **tables)


def problems_of(read, *args, **kwargs):
    with pytest.raises(InputError) as refusal:
        read(*args, **kwargs)
    return list(refusal.value.problems)


def as_csv(*rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def picture(width=200, height=200, kind="PNG"):
    content = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(content, kind)
    return content.getvalue()
