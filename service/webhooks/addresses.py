"""Which IP addresses a webhook may reach, so that a GM cannot aim the server at its own network."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Final

Address = IPv4Address | IPv6Address

_NAT64: Final = ip_network("64:ff9b::/96")
_IPV6_UNICAST: Final = ip_network("2000::/3")
# Some releases of Python take each of these for a global address.
_NOT_PUBLIC: Final = [
    ip_network("168.63.129.16/32"),  # Azure's platform services
    ip_network("192.0.0.0/24"),  # protocol assignments, where some clouds keep their metadata
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2001::/23"),  # protocol assignments, with Teredo tunnels
    ip_network("2002::/16"),  # 6to4 tunnels
    ip_network("3fff::/20"),  # documentation
]


def is_allowed(text: str, *, https: bool, networks: Sequence[str]) -> bool:
    """HTTPS may go to any public address. The host's chosen `networks` take plain HTTP as well."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return any(address in ip_network(each) for each in networks) or (https and _is_public(address))


def _is_public(address: Address) -> bool:
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    unicast = address in _IPV6_UNICAST if address.version == 6 else not address.is_multicast
    return unicast and address.is_global and not any(address in each for each in _NOT_PUBLIC)
