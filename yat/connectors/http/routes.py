"""Decides where each request of a download may connect, so that a page cannot lead yat into a private network."""

import socket
import ssl
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx2

from yat.connectors.base import CouldNotCheck

Address = IPv4Address | IPv6Address

_HOLD_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))  # in their last 32 bits
_GLOBAL_UNICAST = ip_network("2000::/3")
_MOST_TRIED = 4  # of a name's addresses
_SECONDS_TO_CONNECT = 10


def addresses_of(host: str) -> list[Address]:
    """Empty for a name that is not known."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _HOLD_IPV4):
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST or address.sixtofour or address.teredo:
            return False
    return address.is_global and not address.is_multicast


@dataclass(frozen=True)
class Network:
    """What yat is told about names and addresses."""

    addresses_of: Callable[[str], Sequence[Address]] = addresses_of
    is_public: Callable[[Address], bool] = is_public


class CheckedRoutes(httpx2.BaseTransport):
    """Carries the request for the address that was typed, and then those that it redirects to.

    A name is looked up once, and the connection goes to the address that was checked.
    """

    def __init__(self, typed: httpx2.URL, certificates: Callable[[], ssl.SSLContext], network: Network) -> None:
        self._typed, self._certificates, self._network = typed, certificates, network
        self._known: dict[str, Sequence[Address]] = {}
        self._opened: list[httpx2.HTTPTransport] = []
        self._has_been_public = False

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        url, is_first = request.url, not self._known
        host = url.raw_host.decode("ascii")
        if url.scheme not in ("http", "https") or not host:
            raise CouldNotCheck(f"{self._typed.host} redirects to an address that is not http or https.")
        if host not in self._known:
            self._known[host] = self._network.addresses_of(host)
        addresses = self._known[host]
        public = list(filter(self._network.is_public, addresses))
        if addresses and not public:
            if self._has_been_public or not self._is_typed_server(url):
                raise CouldNotCheck(
                    f"{self._typed.host} redirects to a private address, where yat goes only if you type it yourself."
                )
            return self._send_to_any(request, addresses, None)  # a proxy has private addresses of its own
        self._has_been_public = True
        proxy = _proxy_for(url)
        # A proxy looks a name up for itself. That is safe for what was typed, and where a certificate proves the name.
        if proxy and (is_first or (url.scheme == "https" and url.host == self._typed.host)):
            return self._open(proxy).handle_request(request)
        if not public:
            raise CouldNotCheck(f"The name {url.host} was not found. Check the address and your connection.")
        return self._send_to_any(request, public, proxy)

    def close(self) -> None:
        for transport in self._opened:
            transport.close()

    def _is_typed_server(self, url: httpx2.URL) -> bool:
        is_upgrade = (url.scheme, url.port) == ("https", None)
        is_same = (url.scheme, url.port) == (self._typed.scheme, self._typed.port)
        return url.host == self._typed.host and (is_same or is_upgrade)

    def _send_to_any(self, request: httpx2.Request, addresses: Sequence[Address], proxy: str | None) -> httpx2.Response:
        # The first of each family comes first, since a network often lacks a whole one.
        firsts = {address.version: address for address in reversed(addresses)}.values()
        *others, last = sorted(addresses, key=lambda address: address not in firsts)[:_MOST_TRIED]
        for address in others:
            try:
                return self._send(request, address, proxy)
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                continue
        return self._send(request, last, proxy)

    def _send(self, request: httpx2.Request, address: Address, proxy: str | None) -> httpx2.Response:
        timeouts = request.extensions["timeout"]
        extensions = {
            "sni_hostname": request.url.raw_host.decode("ascii"),
            "timeout": timeouts | {"connect": min(timeouts["connect"], _SECONDS_TO_CONNECT)},
        }
        url = request.url.copy_with(host=str(address))
        return self._open(proxy).handle_request(
            httpx2.Request(request.method, url, headers=request.headers, extensions=extensions)
        )

    def _open(self, proxy: str | None) -> httpx2.HTTPTransport:
        """A new one for each request, or a second name at one address would pass on the first one's certificate."""
        try:
            self._opened.append(httpx2.HTTPTransport(verify=self._certificates(), proxy=proxy))
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise unusable_settings() from None
        return self._opened[-1]


def unusable_settings() -> CouldNotCheck:
    return CouldNotCheck("The proxy or certificates cannot be used. Check HTTPS_PROXY and SSL_CERT_FILE.")


def _proxy_for(url: httpx2.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode("ascii")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
