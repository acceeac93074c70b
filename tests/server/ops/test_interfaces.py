from ipaddress import ip_address

from furtif.server.ops.interfaces import http_address, lan_hosts, likeliest_first


def test_the_home_network_comes_before_containers_and_vpns():
    interfaces = [
        ("lo", "127.0.0.1"),
        ("docker0", "172.17.0.1"),
        ("eth1", "169.254.3.4"),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        ("eth0", "10.1.2.3"),
        ("wlan0", "192.168.1.20"),
    ]
    assert likeliest_first(interfaces) == [
        "192.168.1.20",
        "10.1.2.3",
        "192.168.56.1",
        "172.17.0.1",
        "169.254.3.4",
    ]


def test_loopback_is_never_an_address_to_share():
    assert likeliest_first([("lo", "127.0.0.1")]) == []
    assert not any(ip_address(host).is_loopback for host in lan_hosts())


def test_an_ipv6_address_is_bracketed():
    assert http_address("::1", 8470) == "http://[::1]:8470"
