"""Text is read as it was written, however odd it looks, or it is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from furtif.system.encodings import UnknownEncoding, decode


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_read_exactly(text, encoding):
    assert decode(f"#{text}".encode(encoding)) == f"#{text}"


@pytest.mark.parametrize(
    "text", ["é", "title = 'Zoé'\n" + "x = 1\n" * 9000, "§±¤¦ " * 900, "«\xa0cœur…\xa0»"], ids=range(4)
)
def test_windows_1252_is_read_exactly(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    "data", ["é".encode() + b"\xe9", b"a\x81", "été".encode("utf-16")[:-1], "été".encode("utf-16-le")]
)
def test_what_would_be_garbled_is_refused(data):
    with pytest.raises(UnknownEncoding):
        decode(data)
