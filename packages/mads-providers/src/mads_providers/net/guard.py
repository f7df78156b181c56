"""Keeps addresses found in input or on pages from reaching this machine or its network."""

import os
import socket
from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.resolver import ThreadedResolver

from mads_core.errors import HostError

# Gives the IP addresses of a host name, or raises OSError.
Resolve = Callable[[str], Awaitable[Sequence[str]]]

ALLOW_PRIVATE_HOSTS = "MADS_ALLOW_PRIVATE_HOSTS"
_HOW_TO_ALLOW = f"set {ALLOW_PRIVATE_HOSTS}=1 to allow it"
_CARRY_IPV4 = (IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96"))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if any(ip in network for network in _CARRY_IPV4):
            ip = IPv4Address(ip.packed[-4:])
        elif ip.is_site_local:
            return False
        else:
            ip = ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


class Guard(AbstractResolver):
    """Judges the very addresses that are then dialled, so a name cannot change its answer in between."""

    def __init__(self, allow_private_hosts: bool | None = None, resolve: Resolve | None = None) -> None:
        if allow_private_hosts is None:
            allow_private_hosts = os.environ.get(ALLOW_PRIVATE_HOSTS) == "1"
        self._allows_private = allow_private_hosts
        self._resolve = resolve or _ask_the_system

    def require_name(self, host: str) -> None:
        """Refuse an IP address in any spelling: aiohttp dials those without asking its resolver."""
        if not self._allows_private and (":" in host or host.replace(".", "").isdigit()):
            raise HostError(f"{host} is an IP address, not a host name; {_HOW_TO_ALLOW}")

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        addresses = await self._resolve(host)
        if not self._allows_private and not all(map(is_public, addresses)):
            raise HostError(f"{host} resolves to a private address; {_HOW_TO_ALLOW}")
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in addresses
        ]

    async def close(self) -> None:
        """There is nothing to release."""


async def _ask_the_system(host: str) -> list[str]:
    return [found["host"] for found in await ThreadedResolver().resolve(host, 0, socket.AF_UNSPEC)]
