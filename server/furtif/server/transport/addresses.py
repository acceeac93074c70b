"""What each address is using, for the limits by address."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from ipaddress import IPv4Address, IPv6Address, IPv6Network

from furtif.protocol.errors import Refusal
from furtif.server.clock import Clock
from furtif.server.limits import AddressLimits, Bucket

IPAddress = IPv4Address | IPv6Address

REMEMBERED_FOR = 1800.0
"""Seconds after an address was last seen: time for its slowest bucket to fill."""


def unmapped(address: IPAddress) -> IPAddress:
    """A socket that listens on IPv6 gives IPv4 peers as `::ffff:…`."""
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


class AddressUsage:
    """One address, or one IPv6 /64, since a single machine can use all of that."""

    def __init__(
        self, limits: AddressLimits, clock: Clock, address: str = "unknown", through_tunnel: bool = False
    ) -> None:
        self.address = address
        self.through_tunnel = through_tunnel
        """Whether it comes by the link of `--share`, and so is remote whatever its address."""
        self.is_operator = False
        """True of the usage that is kept apart for the operator's own browser."""
        self._clock = clock
        self.sockets = 0
        self.connections = 0
        self.players: dict[int, str] = {}
        """By connection."""
        now = clock.now()
        self.connecting, self.pages = Bucket(limits.connecting, now), Bucket(limits.pages, now)
        self.expensive_requests, self.uploads = (
            Bucket(limits.expensive_requests, now),
            Bucket(limits.uploads, now),
        )
        self.creating, self._guesses = Bucket(limits.creating, now), Bucket(limits.guesses, now)
        self.pack_requests = Bucket(limits.pack_requests, now)
        self.brought_packs = Bucket(limits.brought_packs, now)
        self._expensive_work = asyncio.Lock()

    def spend(self, bucket: Bucket, what: str) -> None:
        if not bucket.take(self._clock.now()):
            raise Refusal("rate_limited", f"too many {what} from your address; slow down")

    @asynccontextmanager
    async def one_at_a_time(self) -> AsyncIterator[None]:
        """Around expensive work. A burst of 400 such requests would otherwise run in one turn of the loop."""
        async with self._expensive_work:
            await asyncio.sleep(0)  # so that the others of this turn find the lock taken
            yield

    def spend_a_guess(self) -> None:
        if not self._guesses.take(self._clock.now()):
            raise Refusal("too_many_guesses", "too many wrong codes from your address; wait a little")

    @contextmanager
    def guessing(self) -> Iterator[None]:
        """Around the trial of a code or a password, which costs a guess if it is wrong.

        With none left, right codes are refused too, or the answer would tell them from wrong ones.
        """
        self.spend_a_guess()
        wrong = False
        try:
            yield
        except Refusal as refusal:
            wrong = refusal.code in ("no_room", "bad_code", "bad_password")
            raise
        finally:
            self._guesses.give_back(not wrong)


class Addresses:
    def __init__(self, limits: AddressLimits, clock: Clock, through_tunnel: bool = False) -> None:
        self._limits, self._clock, self._through_tunnel = limits, clock, through_tunnel
        self._known: dict[IPAddress | IPv6Network, tuple[AddressUsage, float]] = {}
        """With when each was last seen, the longest ago first."""
        self.of_the_operator = AddressUsage(limits, clock, "operator")
        """Visitors who come through a proxy on this machine share its address, and may use its limits up."""
        self.of_the_operator.is_operator = True

    def __len__(self) -> int:
        return len(self._known)

    def of(self, address: IPAddress) -> AddressUsage:
        now = self._clock.now()
        self._forget_one(now)
        self._forget_one(now)
        key = address if isinstance(address, IPv4Address) else IPv6Network((int(address), 64), strict=False)
        known = self._known.pop(key, None)
        usage = known[0] if known else AddressUsage(self._limits, self._clock, str(key), self._through_tunnel)
        self._known[key] = usage, now
        return usage

    def _forget_one(self, now: float) -> None:
        for key, (usage, seen) in self._known.items():
            if now - seen > REMEMBERED_FOR:
                del self._known[key]
                if usage.sockets or usage.connections:
                    self._known[key] = usage, now
            return
