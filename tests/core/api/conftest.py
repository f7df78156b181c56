import pytest

from mads_core.google.api import client
from tests.support.google_ads import FakeGoogleAds
from tests.support.live import Live
from tests.support.mugs import Shop


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    monkeypatch.setattr(client, "WAITS", (0, 0, 0))
    monkeypatch.setattr("mads_core.run.live.LONGEST_CALL", 0)


@pytest.fixture
def google():
    with FakeGoogleAds(page_size=40) as google:
        yield google


@pytest.fixture
def live(google, tmp_path):
    return Live(google, tmp_path / "out")


@pytest.fixture
async def shop(tmp_path):
    """Its later runs are not imported anywhere."""
    shop = Shop(tmp_path)
    await shop.generate()
    shop.first, shop.followed = shop.last, lambda outcome: setattr(shop, "last", outcome) or outcome
    return shop


@pytest.fixture
async def running(shop, live):
    await live.push(enable=True)
    return shop
