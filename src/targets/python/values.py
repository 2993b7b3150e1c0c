def _declared_value(values: list[str | bool], given: object) -> str | bool | None:
    if isinstance(given, (str, bool)) and given in values:
        return given
    for glob in values:
        if isinstance(glob, str) and isinstance(given, str):
            parts = (".".join(map(re.escape, part.split("?"))) for part in re.split(r"\*+", glob))
            if re.fullmatch(".*".join(parts), given, re.DOTALL):
                return glob
    return None


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _refuse_respelt(agent: _Json, flags: Mapping[str, object], values: Mapping[str, object]) -> None:
    """A flag that the caller set in vain would take its default, and the wrong branch would be sent."""
    placeholders = {name for key, each in agent["placeholders"].items() for name in [key, *each["aliases"]]}
    for flag in agent["flags"]:
        # Values are often shared between agents, so one of them may be another agent's placeholder.
        is_set = flags.get(flag) is not None or values.get(flag) is not None
        for name in [*flags, *([] if is_set else values.keys() - placeholders)]:
            if name not in agent["flags"] and _letters(name) == _letters(flag):
                raise ValueError(f'Agent "{agent["name"]}" has no flag {name}. Did you mean {flag}?')


def _resolve_flags(agent: _Json, given: Mapping[str, object], values: Mapping[str, object]) -> dict[str, str | bool]:
    _refuse_respelt(agent, given, values)
    flags = {}
    for name, flag in agent["flags"].items():
        as_value = None if name in agent["placeholders"] else values.get(name)
        choices = [each for each in (given.get(name), as_value) if each is not None] or [flag["default"]]
        value = choices[0]
        if type(value) is type(choices[-1]) and value != choices[-1]:
            raise ValueError(f'Flag {name} of agent "{agent["name"]}" has one value in flags and another in values.')
        declared = _declared_value(flag["values"], value)
        if declared is None:
            allowed = ", ".join(map(repr, flag["values"]))
            raise ValueError(f'Flag {name} of agent "{agent["name"]}" cannot be {value!r}. Use one of: {allowed}.')
        flags[name] = declared
    return flags


class _Mismatch(Exception):
    """Its path grows as it is passed up, so that a right value costs no paths."""

    path = ""


_Check = Callable[[Any, int], Any]


def _mismatch(expected: str, value: object) -> _Mismatch:
    found = value if isinstance(value, float) and not math.isfinite(value) else type(value).__name__
    return _Mismatch(f"must be {expected}, but its type is {found}")


def _check_part(check: _Check, value: object, key: object, depth: int) -> Any:
    try:
        return check(value, depth + 1)
    except _Mismatch as error:
        if depth < 10:
            error.path = (f"[{key}]" if isinstance(key, int) else f".{key}") + error.path
        raise


def _check_string(value: object, depth: int) -> str:
    if not isinstance(value, str):
        raise _mismatch("a string", value)
    return value if type(value) is str else "".join([value, ""])


def _check_number(value: object, depth: int) -> float:
    if isinstance(value, int) and not isinstance(value, bool):
        return int(value)
    if not isinstance(value, float) or not math.isfinite(value):
        raise _mismatch("a number", value)
    return int(value) if value.is_integer() and abs(value) < 1e16 else float(value)


def _check_boolean(value: object, depth: int) -> bool:
    if not isinstance(value, bool):
        raise _mismatch("a boolean", value)
    return value


def _check_any(value: object, depth: int) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (str, int, float)):
        return _check_string(value, depth) if isinstance(value, str) else _check_number(value, depth)
    if depth > _MAX_NESTING:
        raise _Mismatch(f"nests more than {_MAX_NESTING} deep, or holds itself")
    if not isinstance(value, (list, tuple, Mapping)):
        raise _mismatch("JSON", value)
    return _CHECK_ANY_LIST(value, depth) if isinstance(value, (list, tuple)) else _CHECK_ANY_MAP(value, depth)


def _check_undeclared(value: object, depth: int) -> Any:
    """A field that the type does not name is kept for `tojson` and its like, if it is JSON."""
    try:
        return _check_any(value, depth)
    except _Mismatch:
        return _UNDEFINED


def _list_check(check: _Check) -> _Check:
    def check_list(value: object, depth: int) -> list[Any]:
        if not isinstance(value, (list, tuple)):
            raise _mismatch("a list", value)
        return [_check_part(check, item, index, depth) for index, item in enumerate(value)]

    return check_list


def _record_check(declared: _Json, is_short_form: bool) -> _Check:
    """In the short form, `list: [name, path?]`, None is not given, and other fields are ignored."""
    checks = {key.removesuffix("?"): _check_of(each) for key, each in declared.items() if key != "*"}
    optional = {key[:-1] for key in declared if key.endswith("?")}
    required = [name for name in checks if name not in optional]
    check_other = _check_of(declared["*"]) if "*" in declared else _check_undeclared

    def check_record(value: Any, depth: int) -> dict[str, Any]:
        if type(value) is not dict and not isinstance(value, Mapping):
            raise _mismatch("a record", value)
        if is_short_form:
            value = {name: value[name] for name in checks if value.get(name) is not None}
        record = {}
        for key, given in value.items():
            check = checks.get(key, check_other)
            if type(key) is not str:
                key = str(_check_part(_check_any, key, key, depth))
            if type(given) is str and check in _TAKE_STRINGS or given is None and key in optional:
                record[key] = given
            elif (checked := _check_part(check, given, key, depth)) is not _UNDEFINED:
                record[key] = checked
        for name in required:
            if name not in record:
                raise _Mismatch(f"needs the field {name}")
        return record

    return check_record


def _check_of(declared: Any) -> _Check:
    if isinstance(declared, str):
        return {"string": _check_string, "number": _check_number, "boolean": _check_boolean, "any": _check_any}[declared]
    return _list_check(_check_of(declared[0])) if isinstance(declared, list) else _record_check(declared, False)


_TAKE_STRINGS = {_check_string, _check_any, _check_undeclared}
_CHECK_ANY_LIST: _Check = _list_check(_check_any)
_CHECK_ANY_MAP: _Check = _record_check({"*": "any"}, False)


def _check_for(definition: _Json) -> _Check:
    fields = definition.get("list")
    if not isinstance(fields, list):
        return _check_of(definition.get("type", ["string"] if fields else "string"))
    return _list_check(_record_check({each["name"] + "?" * ("optional" in each): "string" for each in fields}, True))
