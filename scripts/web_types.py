"""Prints the protocol's schema as TypeScript declarations, so that `tsc` holds the web client to it."""

import json

from furtif.protocol.schema import schema
from furtif.protocol.wire import Json

_PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}


def written(part: Json) -> str:
    if "$ref" in part:
        name = str(part["$ref"]).rpartition("/")[2]
        return "never" if name.startswith("Unknown") else name
    if values := part.get("enum") or ("const" in part and [part["const"]]):
        return " | ".join(map(json.dumps, values))
    if options := part.get("anyOf") or part.get("oneOf"):
        return " | ".join(map(written, options))
    if part.get("type") == "array":
        return f"({written(part['items'])})[]"
    if "properties" in part:
        required = {"type", *part.get("required", ())}
        fields = (
            f"{name}{'' if name in required else '?'}: {written(kind)}"
            for name, kind in part["properties"].items()
        )
        return f"{{ {'; '.join(fields)} }}"
    if part.get("type") == "object":
        values = next(iter(part.get("patternProperties", {}).values()), part.get("additionalProperties"))
        return f"Record<string, {written(values) if isinstance(values, dict) else 'any'}>"
    return _PLAIN.get(part.get("type", ""), "any")


if __name__ == "__main__":
    print("declare namespace P {")
    for name, definition in schema()["$defs"].items():
        print(f"  type {name} = {written(definition)};")
    print('  type Action = Prompt["legal"][number];\n  type Event = State["events"][number];\n}')
