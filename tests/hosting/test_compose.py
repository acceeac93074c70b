"""docker-compose.yml, as Compose reads it. No container is started."""

import re
from pathlib import Path

import pytest

from tests.support.mosquitto import PASSWORDS
from tests.support.programs import ROOT

DOCKERFILE = (ROOT / "Dockerfile").read_text("utf-8")
RELEASED = Path(__file__).with_name("docker-compose-0.1.0.yml")
CLUSTER = {"POSTGRES_PASSWORD": "hunter2", "COMPOSE_PROFILES": "cluster"}
SQLITE, POSTGRES = "", "postgres/furtif"


def behind_caddy(services):
    """The store of each service that answers to a name that Caddy dials."""
    dialled = {each.partition(":")[0] for each in services["caddy"]["environment"]["UPSTREAM"].split()}
    return {
        name: service["environment"].get("FURTIF_DATABASE", SQLITE).rpartition("@")[2]
        for name, service in services.items()
        if dialled & {name, *(service["networks"].get("front") or {}).get("aliases", ())}
    }


def volumes(project):
    return {
        (name, project["volumes"][each["source"]]["name"], each["target"])
        for name, service in project["services"].items()
        for each in service.get("volumes", ())
        if each["type"] == "volume"
    }


def published(services):
    return {
        (name, port.get("host_ip"), port["published"])
        for name, service in services.items()
        for port in service.get("ports", ())
    }


@pytest.mark.parametrize("name", ["DOMAIN", *PASSWORDS])
def test_it_has_no_default_for_a_secret_or_the_domain(config, name):
    with pytest.raises(ValueError, match=f"{name}.*set it in .env"):
        config(**{name: ""})


def test_each_secret_goes_only_where_it_is_needed(config):
    services = config(FURTIF_PASSWORD="sesame")["services"]
    holders = [
        {name for name in services if each in repr(services[name])}
        for each in ("sesame", *PASSWORDS.values())
    ]
    assert holders == [{"furtif"}, {"furtif", "mosquitto"}, {"mosquitto"}]


def test_only_the_proxy_is_published_and_only_its_network_is_trusted(config):
    project = config()
    services = project["services"]
    assert published(services) == {("caddy", None, "80"), ("caddy", None, "443")}
    assert {name for name in services if "front" in services[name]["networks"]} == {"caddy", "furtif"}
    assert {name for name in services if "back" in services[name]["networks"]} == {"mosquitto", "furtif"}
    (front,) = project["networks"]["front"]["ipam"]["config"]
    assert services["furtif"]["environment"]["FURTIF_TRUSTED_PROXY"] == front["subnet"]


def test_the_cluster_makes_the_server_a_node_and_adds_another_behind_the_same_caddy(config):
    alone, services = config()["services"], config(**CLUSTER)["services"]
    assert set(alone) == {"furtif", "mosquitto", "caddy"}
    assert set(services) == {"furtif", "node2", "postgres", "mosquitto", "caddy"}
    assert services["caddy"] | {"environment": None} == alone["caddy"] | {"environment": None}
    assert published(services) == published(alone)
    assert {name for name in services if "hunter2" in repr(services[name])} == {"furtif", "node2", "postgres"}
    assert list(services["postgres"]["networks"]) == ["back"]
    assert set(behind_caddy(services)) == {"furtif", "node2"}
    listed = services["caddy"]["environment"]["UPSTREAM"].split()
    for node, name in zip((services["furtif"], services["node2"]), listed, strict=True):
        assert [name] == [f"{alias}:8470" for alias in node["networks"]["front"]["aliases"]]
        assert node["environment"] == alone["furtif"]["environment"] | {
            "FURTIF_DATABASE": "postgresql://furtif:hunter2@postgres/furtif",
            "FURTIF_NODE_NAME": name,
        }
        assert node["depends_on"]["postgres"]["condition"] == "service_healthy"
    assert config(profile="cluster")["services"]["postgres"]["environment"]["POSTGRES_PASSWORD"] == ""


def test_the_cluster_profile_can_also_be_given_as_a_flag(config):
    assert config(profile="cluster", POSTGRES_PASSWORD="hunter2") == config(**CLUSTER)


@pytest.mark.parametrize("settings", [{"profile": "debug"}, {"COMPOSE_PROFILES": "debug"}])
def test_an_unrelated_profile_changes_nothing(config, settings):
    assert config(**settings) == config()


def test_after_any_switch_or_upgrade_caddy_reaches_only_the_store_that_env_names(config):
    """`up` replaces the containers of the services that it is given, and leaves all others running."""
    settings = [
        {"profile": profile, "POSTGRES_PASSWORD": password}
        for profile in (None, "cluster", "debug")
        for password in ("", "hunter2")
    ]
    present = [config(**each)["services"] for each in settings]
    released = [config(file=RELEASED, **each)["services"] for each in settings]
    for setting, services in zip(settings, present, strict=True):
        wanted = POSTGRES if setting["POSTGRES_PASSWORD"] else SQLITE
        for before in (*released, *present):
            assert set(behind_caddy(before | services).values()) == {wanted}, (setting, list(before))


def test_the_released_file_shows_that_a_split_between_two_stores_is_seen(config):
    alone = config(file=RELEASED)["services"]
    cluster = config(file=RELEASED, **CLUSTER)["services"]
    assert behind_caddy(alone | cluster) == {"furtif": SQLITE, "node1": POSTGRES, "node2": POSTGRES}


@pytest.mark.parametrize("settings", [{}, CLUSTER], ids=["single", "cluster"])
def test_an_upgrade_keeps_every_volume_where_it_was(config, settings):
    assert volumes(config(**settings)) >= volumes(config(file=RELEASED, **settings)) != set()


@pytest.mark.parametrize("profile", [None, "cluster"])
def test_every_service_is_checked_confined_and_not_root(config, profile):
    for name, service in config(profile=profile)["services"].items():
        user = re.findall(r"^USER (.*)", DOCKERFILE, re.M)[-1] if "build" in service else service["user"]
        assert user.partition(":")[0] not in ("", "0", "root"), name
        assert service["healthcheck"]["test"][0] in ("CMD", "CMD-SHELL"), name
        assert (service["read_only"], service["cap_drop"]) == (True, ["ALL"]), name


def test_games_and_certificates_outlive_their_containers(config):
    kept = {
        (name, each["target"])
        for name, service in config()["services"].items()
        for each in service["volumes"]
        if each["type"] == "volume"
    }
    assert kept == {("furtif", re.search(r"FURTIF_DATA=(\S+)", DOCKERFILE)[1]), ("caddy", "/data")}


def test_caddy_can_save_its_configuration_in_a_read_only_container(config):
    caddy = config()["services"]["caddy"]
    assert caddy["environment"]["XDG_CONFIG_HOME"] in caddy["tmpfs"]


def test_all_that_the_image_copies_is_let_into_its_context():
    allowed = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text("utf-8"), re.M)
    copied = " ".join(re.findall(r"^COPY (?!--from)(.*) \S+$", DOCKERFILE, re.M)).split()
    assert sorted(copied) == sorted(allowed)
    assert all((ROOT / each).exists() for each in copied)


def test_the_hosting_pages_override_opens_the_feed_and_the_metrics_to_this_machine_alone(config, tmp_path):
    page = (ROOT / "docs/hosting.md").read_text("utf-8")
    (tmp_path / "override.yml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    added = published(config(tmp_path / "override.yml")["services"]) - published(config()["services"])
    assert added == {("mosquitto", "127.0.0.1", "1883"), ("furtif", "127.0.0.1", "9470")}
