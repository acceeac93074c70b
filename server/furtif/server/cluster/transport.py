"""Carries messages through the broker: one numbered, encrypted stream from each node to each."""

import asyncio
import hashlib
import os
import struct
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache

import msgpack
import ormsgpack
from aiomqtt import Client
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from furtif.server.cluster.messages import Message, decode, encode

_VERSION = 1
_HEADER = struct.Struct("!BQQ12s")
"""The version, the sender, the packet's number, and its nonce."""
_PACKET_BYTES = 256 << 10


class PacketLost(Exception):
    """The broker has dropped a packet, as Mosquitto does in silence when a reader falls behind."""


def topic_of(prefix: str, epoch: int | str) -> str:
    """Beside the feed's topics and not under them, so that no right to those reaches these."""
    return f"{prefix}-nodes/{epoch}"


class NodeTransport:
    def __init__(self, prefix: str, key: bytes, epoch: int) -> None:
        self._prefix, self._epoch = prefix, epoch
        self._cipher = lru_cache(256)(lambda sender, reader: AESGCM(_key_between(key, sender, reader)))
        self._unsent: defaultdict[int, list[bytes]] = defaultdict(list)
        self._sent, self._heard = Counter[int](), Counter[int]()
        self._news, self._all_sent = asyncio.Event(), asyncio.Event()
        self._is_sending = False

    def send(self, reader: int, message: Message) -> None:
        """All that a turn of the loop has for one node goes in one packet."""
        self._unsent[reader].append(ormsgpack.packb(encode(message)))
        self._news.set()

    async def flush(self) -> None:
        if self._is_sending:
            self._all_sent.clear()
            self._news.set()
            await self._all_sent.wait()

    async def send_all(self, client: Client) -> None:
        self._is_sending = True
        try:
            await self._send_all(client)
        finally:
            self._is_sending = False
            self._all_sent.set()

    async def _send_all(self, client: Client) -> None:
        while await self._news.wait():
            self._news.clear()
            unsent, self._unsent = self._unsent, defaultdict(list)
            for reader, messages in unsent.items():
                stream = b"".join(messages)
                # Each packet holds whole messages, so a long stream is cut between two.
                for body in [stream] if len(stream) <= _PACKET_BYTES else _in_packets(messages):
                    await client.publish(topic_of(self._prefix, reader), self._seal(reader, body))
            if not self._unsent:
                self._all_sent.set()

    async def receive_all(self, client: Client, receive: Callable[[int, Message | None], None]) -> None:
        """Raises `PacketLost`."""
        async for packet in client.messages:
            if opened := self._open(packet.payload):
                sender, body = opened
                messages = msgpack.Unpacker()
                messages.feed(body)
                for message in messages:
                    receive(sender, decode(message))

    def _seal(self, reader: int, body: bytes) -> bytes:
        self._sent[reader] += 1
        nonce = os.urandom(12)
        header = _HEADER.pack(_VERSION, self._epoch, self._sent[reader], nonce)
        return header + self._cipher(self._epoch, reader).encrypt(nonce, body, header)

    def _open(self, packet: bytes) -> tuple[int, bytes] | None:
        """None for what is not ours, such as another cluster's packet, and for one that is sent again."""
        header = packet[: _HEADER.size]
        try:
            _, sender, number, nonce = _HEADER.unpack(header)
            body = self._cipher(sender, self._epoch).decrypt(nonce, packet[_HEADER.size :], header)
        except (struct.error, InvalidTag):
            return None
        if number <= self._heard[sender]:
            return None
        if number > self._heard[sender] + 1:
            raise PacketLost
        self._heard[sender] = number
        return sender, body


def _key_between(key: bytes, sender: int, reader: int) -> bytes:
    return hashlib.blake2s(f"{sender}:{reader}".encode(), key=key).digest()


def _in_packets(messages: list[bytes]) -> list[bytes]:
    packets = [bytearray()]
    for message in messages:
        if packets[-1] and len(packets[-1]) + len(message) > _PACKET_BYTES:
            packets.append(bytearray())
        packets[-1] += message
    return [bytes(packet) for packet in packets]
