import pytest

from furtif.server.mqtt.url import BadBrokerUrl, BrokerAddress


@pytest.mark.parametrize(
    ("url", "fields"),
    [
        ("mqtt://broker", (False, "broker", 1883, None, None, "furtif")),
        (" MQTTS://ana:a%2Fb@c@[::1]/home/cards/ ", (True, "::1", 8883, "ana", "a/b@c", "home/cards")),
    ],
)
def test_a_url_is_read(url, fields):
    assert BrokerAddress.parse(url) == BrokerAddress(*fields)


@pytest.mark.parametrize(
    "url",
    [
        "ana:hunter2@broker",
        "mqtt://ana:hunter2",
        "mqtt://ana:hunter2@",
        "mqtt://ana:hunter2/x@broker",
        "mqtt://ana:hunter2#@broker",
        "mqtt://:hunter2@broker",
        "mqtt://ana:hunter2@broker:99999",
        "mqtt://ana:hunter2@broker/a/+",
        "mqtt://ana:hunter2\n@broker",
    ],
)
def test_a_wrong_one_is_refused_without_being_repeated(url):
    with pytest.raises(BadBrokerUrl) as refusal:
        BrokerAddress.parse(url)
    assert "hunter2" not in str(refusal.value)
