"""Describes the public surface of the Furtif that is installed, in the form that `comparing.breaks` reads."""

import ast
import asyncio
import dataclasses
import enum
import inspect
import io
import json
import re
import types
import typing
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import PurePath
from unittest.mock import patch
from urllib.parse import urlsplit

import aiomqtt
import typer
from paho.mqtt.subscribeoptions import SubscribeOptions
from prometheus_client.parser import text_string_to_metric_families
from pydantic import BaseModel

from tests.release.comparing import branches
from tests.release.product import furtif, get, play, serving
from tests.support.programs import PATIENCE

PARTS = ("protocol", "commands", "python", "outputs", "routes", "feed", "metrics")

_EXPORTING = ("furtif.bots", "furtif.client", "furtif.learning")
_GAME_MODELS = ("furtif.protocol.rest", "furtif.protocol.royaumes", "furtif.protocol.adventure")
_JSON_TYPES = {type(None): "null", bool: "boolean", int: "integer", float: "number", str: "string"}
_FAULTY_BOT = "def choose(view, prompt):\n    raise ValueError\n"


async def describe(folder, broker_url, is_recording=False):
    """Each of `PARTS`. `folder` is for scratch files."""
    protocol, served, arena, bench = await asyncio.gather(
        _protocol(),
        _served(folder, broker_url),
        _arena(folder),
        furtif("bench", "--tables", 1, "--rate", 100, "--seconds", 1, "--warm-up", 0, "--json"),
    )
    outputs = served.pop("outputs") | {"arena": arena, "bench": json.loads(bench)}
    return served | {
        "protocol": protocol,
        "commands": _commands(),
        "python": _python(is_recording),
        "outputs": _object({name: shape_of([output]) for name, output in outputs.items()}),
    }


def _object(properties, **keywords):
    return {"type": "object", "properties": properties, **keywords}


def shape_of(samples):
    """The schema of some JSON values. A null says nothing, and 1 is a number as 1.5 is."""
    samples = [each for each in samples if each is not None]
    if not samples:
        return {}
    if isinstance(samples[0], dict):
        keys = dict.fromkeys(key for each in samples for key in each)
        return _object({key: shape_of([each.get(key) for each in samples]) for key in keys})
    if isinstance(samples[0], list):
        return {"type": "array", "items": shape_of([item for each in samples for item in each])}
    return {"type": _JSON_TYPES[type(samples[0])].replace("integer", "number")}


async def _protocol():
    definitions = json.loads(await furtif("schema"))["$defs"]
    inputs = [name for name in definitions if name == "Request" or name.endswith("Options")]
    roots = {name: {"$ref": f"#/$defs/{name}", "input": name in inputs} for name in ["Message", *inputs]}
    return _object(roots) | {"$defs": definitions}


# The command


def _commands():
    """The application is caught as the entry point calls it, so it may live in any module."""
    (entry_point,) = entry_points(group="console_scripts", name="furtif")
    with (
        patch.object(typer.Typer, "__call__", autospec=True) as call,
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        entry_point.load()()
    return describe_commands(call.call_args.args[0])


def describe_commands(app):
    def walk(name, command):
        yield name, _command(command)
        for word, each in getattr(command, "commands", {}).items():
            yield from walk(f"{name} {word}", each)

    return _object(dict(walk("furtif", typer.main.get_command(app))), input=True)


def _command(command):
    properties, required, arguments = {}, [], 0
    for parameter in command.params:
        schema = _Types().of(parameter.type_descriptor.annotation)
        variables = [parameter.envvar] if isinstance(parameter.envvar, str) else parameter.envvar
        default = str(parameter.default) if isinstance(parameter.default, PurePath) else parameter.default
        given = {"default": default, "minimum": parameter.min, "maximum": parameter.max, "names": variables}
        schema |= {keyword: value for keyword, value in given.items() if value is not None}
        if parameter.param_type_name == "argument":  # its name is only help
            names = [f"argument {(arguments := arguments + 1)}"]
        else:
            names = [*parameter.opts, *parameter.secondary_opts]
        properties |= dict.fromkeys(names, schema)
        required += names[:1] if parameter.required else []
    return _object(properties, required=required)


# Python


def _python(is_recording):
    """A record leaves out the models that a module only imports, since it need not go on importing them."""
    types_, modules = _Types(), {}
    for module in map(import_module, _EXPORTING):
        modules[module.__name__] = {name: getattr(module, name) for name in module.__all__}
    for module in map(import_module, _GAME_MODELS):
        modules[module.__name__] = {
            name: value
            for name, value in vars(module).items()
            if not name.startswith("_")
            and all(_is_model(each) for each in typing.get_args(value) or [value])
            and not (is_recording and _is_model(value) and value.__module__ != module.__name__)
        }
    properties = {name: types_.of_names(names) for name, names in modules.items()}
    for action in branches(types_.of(modules["furtif.client"]["Action"]), types_.definitions):
        action["input"] = True  # the only models that a program builds
    return _object(properties) | {"$defs": types_.definitions}


def describe_names(names):
    types_ = _Types()
    return types_.of_names(names) | {"$defs": types_.definitions}


def _is_model(value):
    return inspect.isclass(value) and issubclass(value, BaseModel)


def _is_ours(cls):
    return cls.__module__.partition(".")[0] in ("furtif", "tests")


class _Types:
    """Writes annotations as schemas. Furtif's own classes are described by their members."""

    def __init__(self):
        self.definitions, self._names = {}, {}

    def of_names(self, names):
        return _object(
            {
                name: self._function(value) if inspect.isfunction(value) else self.of(value)
                for name, value in names.items()
            }
        )

    def of(self, annotation):
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if annotation in (typing.Any, object, inspect.Parameter.empty, ...):
            return {}
        if isinstance(annotation, typing.TypeVar):
            return {}
        if isinstance(annotation, list):  # a callable's parameters
            return {"type": "parameters", "prefixItems": list(map(self.of, annotation))}
        if origin is typing.Annotated:
            return self.of(arguments[0])
        if origin in (typing.Union, types.UnionType):
            return {"anyOf": list(map(self.of, arguments))}
        if origin is typing.Literal:
            values = {"const": arguments[0]} if len(arguments) == 1 else {"enum": list(arguments)}
            return self.of(type(arguments[0])) | values
        if origin:
            return {"type": origin.__name__, "prefixItems": list(map(self.of, arguments))}
        if annotation is None or annotation in _JSON_TYPES:
            return {"type": _JSON_TYPES.get(annotation, "null")}
        if issubclass(annotation, PurePath):
            return {"type": "string"}
        if issubclass(annotation, enum.Enum):
            return self.of(typing.Literal[tuple(each.value for each in annotation)])
        return self._class(annotation) if _is_ours(annotation) else {"type": annotation.__name__}

    def _class(self, cls):
        if cls not in self._names:
            name = self._names[cls] = cls.__name__ + "'" * sum(
                each.__name__ == cls.__name__ for each in self._names
            )
            self.definitions[name] = self._members(cls) | {"input": False}
        return {"$ref": f"#/$defs/{self._names[cls]}"}

    def _members(self, cls):
        if _is_model(cls):
            cls.model_rebuild()
            fields = cls.model_fields
            required = [name for name, field in fields.items() if field.is_required()]
            return _object(
                {name: self.of(field.annotation) for name, field in fields.items()}, required=required
            )
        members = {}
        for base in filter(_is_ours, reversed(cls.__mro__)):
            members |= {name: {} for name in _assigned_attributes(base)}
            for name, value in vars(base).items():
                if isinstance(value, property) and not name.startswith("_"):
                    members[name] = self.of(typing.get_type_hints(value.fget).get("return", object))
                elif inspect.isfunction(value) and not name.startswith("_"):
                    members[name] = self._function(value, skip=1)
        hints = typing.get_type_hints(cls)
        members |= {name: self.of(hint) for name, hint in hints.items() if not name.startswith("_")}
        # The other classes are made by the SDK alone.
        is_built = dataclasses.is_dataclass(cls) or issubclass(cls, Exception)
        if is_built and inspect.isfunction(cls.__init__):
            members["__init__"] = self._function(cls.__init__, skip=1)
        if issubclass(cls, Exception):
            members["__mro__"] = {"names": [base.__name__ for base in cls.__mro__]}
        return _object(dict(sorted(members.items())))

    def _function(self, function, skip=0):
        hints, properties, required = typing.get_type_hints(function), {}, []
        for position, parameter in enumerate(list(inspect.signature(function).parameters.values())[skip:]):
            stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind)
            schema = properties[stars or parameter.name] = self.of(hints.get(parameter.name, object))
            if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD:
                schema["position"] = position
            if parameter.default is not parameter.empty:
                schema["default"] = repr(parameter.default)
            elif not stars:
                required.append(parameter.name)
        return {
            "type": "async function" if inspect.iscoroutinefunction(function) else "function",
            "properties": {
                "parameters": _object(properties, required=required, input=True),
                "return": self.of(hints.get("return", object)),
            },
        }


def _assigned_attributes(cls):
    if not inspect.isfunction(vars(cls).get("__init__")) or dataclasses.is_dataclass(cls):
        return []
    return [
        node.attr
        for node in ast.walk(ast.parse(f"if True:\n{inspect.getsource(cls.__init__)}"))
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
        and not node.attr.startswith("_")
    ]


# What only a run shows


async def _arena(folder):
    bot = folder / "faulty.py"
    bot.write_text(_FAULTY_BOT)
    return json.loads(await furtif("arena", bot, "easy", "--games", 2, "--jobs", 1, "--json"))


async def _served(folder, broker_url):
    """Plays one public game on a server that has everything switched on."""
    flags = ["--metrics", 0, "--mqtt", broker_url, "--log-level", "info", "--log-format", "json"]
    url = urlsplit(broker_url)
    subscriber = aiomqtt.Client(
        url.hostname,
        url.port,
        username=url.username,
        password=url.password,
        protocol=aiomqtt.ProtocolVersion.V5,
    )
    async with subscriber:
        fresh = SubscribeOptions.RETAIN_DO_NOT_SEND
        await subscriber.subscribe("furtif/#", options=SubscribeOptions(2, False, True, fresh))
        async with serving(folder / "data", *flags) as server:
            feed = _Feed(subscriber)
            await feed.until("status")
            room = await (await server.client("Zoé")).create("rest", public=True, pace="instant", timer=0)
            await room.add_bot("easy")
            await room.start()
            await feed.until("lobby", lambda body: body["rooms"])
            rooms, players = await asyncio.gather(
                server.admin("rooms", "--json"), server.admin("players", "--json")
            )
            digest = (await play([room])).proof.digest
            await feed.until("results")
            await feed.until("rooms/CODE/state", lambda body: body["result"])
            await (await server.socket()).ask("ladder")  # a refusal to count
            routes = await _routes(server, digest)
            metrics = await _metrics((await server.process.says("Metrics are at ")).split()[-1])
    log = [json.loads(line) for line in server.process.lines if line.startswith("{")]
    outputs = {"admin rooms": json.loads(rooms), "admin players": json.loads(players), "the log": log}
    return {"routes": routes, "feed": feed.describe(), "metrics": metrics, "outputs": outputs}


class _Feed:
    def __init__(self, subscriber):
        self._messages, self._bodies, self._flags = subscriber.messages, {}, {}

    async def until(self, topic, condition=bool):
        async with asyncio.timeout(PATIENCE):
            while not any(map(condition, self._bodies.get(topic, []))):
                message = await anext(self._messages)
                if message.payload:
                    name = re.sub(r"^rooms/\w+", "rooms/CODE", message.topic.value.removeprefix("furtif/"))
                    self._bodies.setdefault(name, []).append(json.loads(message.payload))
                    self._flags[name] = {"retain": bool(message.retain), "qos": message.qos}

    def describe(self):
        topics = {}
        for name, bodies in sorted(self._bodies.items()):
            fields = shape_of(bodies)["properties"]
            # What is in these depends on the deal, and the protocol's schema holds it.
            fields |= {key: {"type": fields[key]["type"]} for key in ("view", "events") if key in fields}
            fields["v"] = {"const": bodies[0]["v"]}
            flags = {flag: {"const": value} for flag, value in self._flags[name].items()}
            topics[name] = _object({"payload": _object(fields), **flags})
        return _object(topics)


async def _routes(server, digest):
    paths = ["/", "/?room=K7QMXW", "/?replay=DIGEST", "/healthz", "/replays/DIGEST.json"]
    paths += [f"/replays/{'0' * 64}.json", "/qr.svg?link=http://cards.test/"]
    routes = {}
    for path in paths:
        status, kind, _ = await get(server.address + path.replace("DIGEST", digest))
        routes[f"GET {path}"] = {"const": f"{status} {kind}"}
    for subprotocol in ("furtif.v1.json", "furtif.v1.msgpack"):
        async with server.websocket(subprotocols=[subprotocol]) as websocket:
            routes[f"/ws as {subprotocol}"] = {"const": websocket.subprotocol}
    return _object(routes)


async def _metrics(url):
    *_, body = await get(url)
    metrics = {}
    for family in text_string_to_metric_families(body.decode()):
        if not family.name.startswith("furtif_") or family.name.endswith("_created"):
            continue  # the library's own
        for sample in family.samples:
            labels = metrics.setdefault(sample.name, {"type": family.type, "properties": {}})["properties"]
            for label, value in sample.labels.items():
                values = labels.setdefault(label, {"names": []})["names"]
                values += [] if label == "le" else [value]
    return _object(metrics)
