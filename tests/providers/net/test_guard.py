"""Every URL here leads to the test's own server, so a broken guard would reach nothing else."""

import pytest

from mads_core.errors import HostError
from mads_providers.net import guard
from mads_providers.net.web import WebClient
from tests.support.sites import LOOPBACK, Site, redirect, to_loopback


@pytest.fixture
def site():
    with Site({"/": "home"}, host="shop.example") as site:
        yield site


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
        *("224.0.0.1", "::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "::10.0.0.1"),
        *("::ffff:127.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::"),
    ],
)
def test_inner_addresses_are_not_public(address):
    assert not guard.is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_outer_addresses_are_public(address):
    assert guard.is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "127.1", "::1"])
def test_an_ip_address_is_not_a_name(host):
    with pytest.raises(HostError, match="IP address"):
        guard.Guard().require_name(host)


@pytest.mark.parametrize(("host", "cause"), [(LOOPBACK, "IP address"), ("shop.example", "private address")])
async def test_a_private_host_is_never_dialled(site, host, cause):
    async with WebClient(resolve=to_loopback) as web:
        found = await web.check(site.url("/", host))
        with pytest.raises(HostError, match=cause):
            await web.download(site.url("/", host), 100)
    assert found.status is None
    assert "MADS_ALLOW_PRIVATE_HOSTS=1" in found.error
    assert site.requests == []


@pytest.mark.parametrize("host", [LOOPBACK, "inner.shop.example"])
async def test_each_redirect_is_guarded(site, monkeypatch, host):
    verdicts = iter([True])
    monkeypatch.setattr(guard, "is_public", lambda address: next(verdicts, False))
    site.routes["/a"] = redirect(site.url("/", host))
    async with WebClient(resolve=to_loopback) as web:
        with pytest.raises(HostError):
            await web.download(site.url("/a"), 100)
    assert site.requests == ["/a"]


async def test_the_variable_lifts_the_guard(site, monkeypatch):
    monkeypatch.setenv("MADS_ALLOW_PRIVATE_HOSTS", "1")
    async with WebClient(resolve=to_loopback) as web:
        assert await web.download(site.url("/", LOOPBACK), 100) == b"home"
