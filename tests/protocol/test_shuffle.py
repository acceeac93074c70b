import hashlib
from collections import Counter

from furtif.protocol.shuffle import Stream


def test_words_are_sha_256_in_counter_mode():
    stream = Stream("abc", "deck")
    blocks = hashlib.sha256(b"abc:deck:0").digest() + hashlib.sha256(b"abc:deck:1").digest()
    assert b"".join(stream.word().to_bytes(4) for _ in range(16)) == blocks


def test_words_that_would_bias_a_number_are_skipped():
    words, numbers, bound = Stream("abc", "deck"), Stream("abc", "deck"), 3 << 30
    kept = [word for word in (words.word() for _ in range(40)) if word < bound]
    assert len(kept) < 40
    assert [numbers.below(bound) for _ in kept] == kept


def test_every_order_is_as_likely():
    stream, orders = Stream("abc", "deck"), Counter()
    for _ in range(24_000):
        items = list("abcd")
        stream.shuffle(items)
        orders["".join(items)] += 1
    assert len(orders) == 24
    assert sum((count - 1000) ** 2 / 1000 for count in orders.values()) < 49.7  # chi-squared, p = 0.001
