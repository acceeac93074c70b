"""Two comparisons with a release: `changes` for the values that it showed, and `breaks` for its surface.

A surface is written as JSON Schema, whether it is a message, a command or a Python function. These keywords
are added to it:

    input       whether a program gives this to Furtif, or Furtif gives it; it holds for all that is below
    names       a list that may only grow, such as a flag's environment variables
    position    the place of a positional argument
"""

import math

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_SUBSCHEMAS = ("items", "additionalProperties", "propertyNames")
_TAGS = ("type", "game")


def changes(old, new, path=""):
    """Where `new` differs from `old`, but for the keys that it adds."""
    if isinstance(old, dict) and isinstance(new, dict):
        found = [f"{path}/{key}: is gone" for key in old if key not in new]
        return found + [
            each for key in old if key in new for each in changes(old[key], new[key], f"{path}/{key}")
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = enumerate(zip(old, new, strict=True))
        return [each for index, pair in pairs for each in changes(*pair, f"{path}/{index}")]
    is_same = old == new and isinstance(old, bool) == isinstance(new, bool)
    return [] if is_same else [f"{path}: was {old!r:.200}, is {new!r:.200}"]


def breaks(old, new):
    """What a program that was written for the surface `old` could trip on in `new`."""
    comparison = _Comparison(old.get("$defs", {}), new.get("$defs", {}))
    return list(dict.fromkeys(comparison.compare(old, new, "", is_input=False)))


class _Comparison:
    """References are followed, so the name of a definition does not matter."""

    def __init__(self, old_definitions, new_definitions):
        self._old_definitions, self._new_definitions = old_definitions, new_definitions
        self._compared = {}

    def compare(self, old, new, path, is_input):
        is_input = old.get("input", is_input)
        found = list(_usage_breaks(old, new, path))
        olds, news = branches(old, self._old_definitions), branches(new, self._new_definitions)
        if not is_input and _is_nullable(news) and not _is_nullable(olds) and all(map(_type, olds)):
            found.append(f"{path}: may now be null")
        for branch in olds:
            where = f"{path}[{_tag(branch)}]" if len(olds) > 1 and _tag(branch) else path
            outcomes = [
                self._compare_branches(branch, candidate, where, is_input)
                for candidate in news
                if _stands_for(branch, candidate, is_input)
            ]
            gone = f"{where}: is gone" if _tag(branch) else f"{path}: is no longer {_type(branch) or 'any'}"
            found += min(outcomes, key=len, default=[gone])
        return found

    def _compare_branches(self, old, new, path, is_input):
        is_input = old.get("input", is_input)
        key = id(old), id(new), is_input
        if key not in self._compared:
            # Entered first, since a type may hold itself. It keeps both alive, so that their ids stay theirs.
            found, *_ = self._compared[key] = [], old, new
            found += [*_value_breaks(old, new, path, is_input), *self._part_breaks(old, new, path, is_input)]
        return self._compared[key][0]

    def _part_breaks(self, old, new, path, is_input):
        if is_input and not _type(new):
            return
        for keyword in ("properties", "patternProperties"):
            for name, part in old.get(keyword, {}).items():
                if name in new.get(keyword, {}):
                    yield from self.compare(part, new[keyword][name], f"{path}/{name}", is_input)
                else:
                    yield f"{path}/{name}: is gone"
        was_required, is_required = set(old.get("required", [])), set(new.get("required", []))
        if is_input:
            yield from (f"{path}/{name}: is now required" for name in sorted(is_required - was_required))
        else:
            optional = (was_required - is_required) & new.get("properties", {}).keys()
            yield from (f"{path}/{name}: may now be missing" for name in sorted(optional))
        for keyword in _SUBSCHEMAS:
            before, after = (each.get(keyword, True) for each in (old, new))
            if before is not False and after is False:
                yield f"{path}: now refuses {keyword}"
            elif before is not False and (before, after) != (True, True):
                before, after = ({} if each is True else each for each in (before, after))
                yield from self.compare(before, after, f"{path}/*", is_input)
        for index, pair in enumerate(
            zip(old.get("prefixItems", []), new.get("prefixItems", []), strict=False)
        ):
            yield from self.compare(*pair, f"{path}/{index}", is_input)


def _usage_breaks(old, new, path):
    for keyword in ("default", "position"):
        if keyword in old and changes(old[keyword], new.get(keyword, "none")):
            yield f"{path}: its {keyword} was {old[keyword]!r}, is {new.get(keyword, 'none')!r}"
    for keyword in ("names", "examples"):  # the protocol lists its error codes as examples
        yield from (
            f"{path}: {name} is gone" for name in old.get(keyword, []) if name not in new.get(keyword, [])
        )


def _value_breaks(old, new, path, is_input):
    before, after = _values(old), _values(new)
    if after is not None and before is not None:
        yield from (f"{path}: {value!r} is gone" for value in before if value not in after)
    if not is_input and not _type(old):
        return
    if after is not None and before is None:
        yield f"{path}: is now only one of {after}"
    for keywords, sign in ((_LOWER_BOUNDS, 1), (_UPPER_BOUNDS, -1)):
        for keyword in keywords:
            if keyword in new and sign * new[keyword] > sign * old.get(keyword, -sign * math.inf):
                yield f"{path}: its {keyword} is now {new[keyword]}"
    if "pattern" in new and new["pattern"] != old.get("pattern"):
        yield f"{path}: its pattern is now {new['pattern']}"


def branches(schema, definitions):
    """With its references followed and its unions flattened."""
    if "$ref" in schema:
        return branches(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if union := schema.get("anyOf") or schema.get("oneOf"):
        return [branch for each in union for branch in branches(each, definitions)]
    return [schema]


def _stands_for(old, new, is_input):
    if not _type(new) or not (_type(old) or is_input):
        return True
    is_wider = is_input and (_type(old), _type(new)) == ("integer", "number")
    return (_type(old) == _type(new) or is_wider) and _tag(old) == _tag(new)


def _type(branch):
    """None for anything at all."""
    return branch.get("type")


def _tag(branch):
    """What tells a message, an action, an event or a view from the others of its union."""
    fields = branch.get("properties", {})
    return next((fields[name]["const"] for name in _TAGS if "const" in fields.get(name, {})), None)


def _values(branch):
    return [branch["const"]] if "const" in branch else branch.get("enum")


def _is_nullable(branches):
    return any(_type(branch) == "null" for branch in branches)
