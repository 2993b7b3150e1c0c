# Expressions mean what they mean in Jinja2. They see only plain data that has been copied from the caller's values.

_MAX_VALUE_SIZE = 16 * 1024 * 1024
_MAX_WORK = 256 * 1024 * 1024
_MAX_EXPR_DEPTH = 50
_ITEM_SIZE = 16
_Evaluate = Callable[["_Attempt"], Any]


class _WrongValue(TypeError):
    pass


class _LimitError(ValueError):
    pass


class _Undefined:
    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return ""

    def __repr__(self) -> str:
        return "Undefined"


_UNDEFINED = _Undefined()


def _fits(size: float) -> None:
    if size > _MAX_VALUE_SIZE:
        raise _LimitError("an expression makes a value of more than 16 MiB")


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def _size_of(value: Any) -> int:
    kind = type(value)
    if kind is str:
        return len(value)
    if kind is dict:
        return _size_of(list(value.values())) + sum(map(_size_of, value))
    return _ITEM_SIZE * len(value) + sum(map(_size_of, value)) if kind is list or kind is tuple else 0


def _unexpected(wanted: str, value: Any) -> _WrongValue:
    names = {_Undefined: "a missing value", type(None): "none", bool: "a boolean", str: "a string", dict: "a map"}
    found = names.get(type(value), "a list" if isinstance(value, (list, tuple)) else "a number")
    return _WrongValue(f"expected {wanted}, but found {found}")


def _number(value: Any) -> Any:
    if not isinstance(value, (int, float)):
        raise _unexpected("a number", value)
    return value


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise _unexpected("a string", value)
    return value


def _mapping(value: Any) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise _unexpected("a map", value)
    return value


def _items(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return value
    if isinstance(value, (str, dict)):
        return list(value)
    if value is _UNDEFINED:
        return []
    raise _unexpected("a list", value)


def _exact(number: Any) -> Any:
    """A whole number prints without decimals. Past this size JavaScript would round."""
    if not abs(number) < 2**53:
        raise _WrongValue("a number is too large, or is no number")
    return int(number) if number == int(number) else number


def _get(holder: Any, key: Any) -> Any:
    if holder is _UNDEFINED:
        raise _WrongValue(f"`{key}` is read from a missing value")
    try:
        return holder[key]
    except (LookupError, TypeError):
        return _UNDEFINED


def _call(holder: Any, name: str) -> Any:
    if name not in _mapping(holder):
        raise _WrongValue(f"the result of `{name}()` is not given")
    return holder[name]


def _add(a: Any, b: Any) -> Any:
    return a + b if isinstance(a, (str, list, tuple)) else _exact(_number(a) + _number(b))


def _multiply(a: Any, b: Any) -> Any:
    if isinstance(a, (int, float)):
        return _exact(a * b) if isinstance(b, (int, float)) else _multiply(b, a)
    _fits(_size_of(a) * _number(b))
    return a * b


def _remainder(a: Any, b: Any) -> Any:
    return _exact(_number(a) % _number(b))


def _range(first: Any, second: Any, step: Any) -> list[int]:
    numbers = range(0, first, step) if second is None else range(first, second, step)
    _fits(len(numbers) * _ITEM_SIZE)
    return list(numbers)


def _contains(item: Any, holder: Any) -> bool:
    if isinstance(holder, dict):
        return not isinstance(item, (list, tuple, dict)) and item in holder
    return item in (holder if isinstance(holder, str) else _items(holder))


def _formatted(pattern: str, values: tuple[Any, ...]) -> str:
    size = 0
    for found in re.finditer(r"%[-+0]*([0-9]*)(?:\.([0-9]+))?(.?)", pattern, re.DOTALL):
        width, precision, kind = found.groups()
        size += int(width or 0)
        _fits(size)
        is_known = kind == "s" or (kind == "f" and int(precision or 0) <= 20) or (kind == "d" and not precision)
        if not is_known and found.group() != "%%":
            raise _WrongValue(f"a format has %s, %d and %f, but not {found.group()}")
    return pattern % values


def _spaces(width: Any) -> str:
    return width if isinstance(width, str) else _string(_multiply(" ", width))


def _to_json(value: Any, width: Any) -> str:
    encoder = json.JSONEncoder(sort_keys=True, indent=None if width is None else _spaces(width))
    parts, size = [], 0
    for part in [encoder.encode(value)] if width is None else encoder.iterencode(value):
        size += len(part)
        _fits(size)
        parts.append(part)
    return re.sub("[<>&']", lambda found: f"\\u{ord(found.group()):04x}", "".join(parts))


def _join(parts: list[str], separator: str) -> str:
    _fits(len(parts) * len(separator))
    return separator.join(parts)


def _replace(text: str, old: str, new: str, most: Any) -> str:
    most = -1 if most is None else most
    _fits((text.count(old) if most < 0 else min(most, text.count(old))) * len(new))
    return text.replace(old, new, most)


def _title(text: str) -> str:
    return re.sub(r"[^-\s({\[<]+", lambda word: word[0][0].upper() + word[0][1:].lower(), text)


def _indent(text: Any, width: Any, indents_first: Any, indents_blank: Any) -> str:
    first, *lines = (_string(text) + "\n").splitlines()
    margin = _spaces(width)
    _fits((len(lines) + 1) * len(margin))
    rest = (margin + line if line or indents_blank else line for line in lines)
    return "\n".join([margin + first if indents_first else first, *rest])


def _shorten_text(text: Any, length: Any, cuts_words: Any, end: Any, leeway: Any) -> Any:
    if text is _UNDEFINED:
        return text
    room = length - len(_string(end))
    if room < 0 or leeway < 0:
        raise _WrongValue("`truncate` has no room for its ending")
    if len(_string(text)) <= length + leeway:
        return text
    return (text[:room] if cuts_words else text[:room].rsplit(" ", 1)[0]) + end


def _escape_html(value: Any) -> str:
    return str(value).translate({38: "&amp;", 60: "&lt;", 62: "&gt;", 34: "&#34;", 39: "&#39;"})


def _attribute(item: Any, path: Any) -> Any:
    if not isinstance(path, str):
        return item if path is None else _get(item, path)
    for key in path.split("."):
        item = _get(item, int(key) if key.isascii() and key.isdigit() else key)
    return item


def _sort_key(item: Any, path: Any, heeds_case: Any) -> Any:
    key = _attribute(item, path)
    return key.lower() if isinstance(key, str) and not heeds_case else key


def _sort(items: Any, is_reversed: Any, heeds_case: Any, path: Any) -> list[Any]:
    return sorted(_items(items), key=lambda item: [_sort_key(item, path, heeds_case)], reverse=bool(is_reversed))


def _unique(items: Any, heeds_case: Any, path: Any) -> list[Any]:
    first: dict[Any, Any] = {}
    for item in _items(items):
        key = _sort_key(item, path, heeds_case)
        if isinstance(key, (list, tuple, dict)):
            raise _unexpected("a string or a number", key)
        first.setdefault(key, item)
    return list(first.values())


def _select(wanted: bool, items: Any, path: Any, test: Any, values: tuple[Any, ...]) -> list[Any]:
    passes: Callable[..., Any] = bool if test is None else _OPERATIONS[f"is {test}"]
    return [item for item in _items(items or []) if passes(_attribute(item, path), *values) == wanted]


def _map(items: Any, name: Any, path: Any, *values: Any) -> list[Any]:
    results, size = [], 0
    for item in _items(items or []):
        results.append(_attribute(item, path) if name is None else _OPERATIONS[f"|{name}"](item, *values))
        size += _size_of(results[-1])
        _fits(size)
    return results


def _to_number(value: Any, otherwise: Any, convert: Callable[[float], float]) -> Any:
    if isinstance(value, str):
        is_number = re.fullmatch(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", value.strip())
        return _exact(convert(_exact(float(value.strip())))) if is_number else otherwise
    return otherwise if value is None or isinstance(value, (list, tuple, dict)) else _exact(convert(_number(value)))


def _round(value: Any, precision: Any, method: Any) -> Any:
    if not 0 <= precision <= 20:
        raise _WrongValue("decimals go from 0 to 20")
    nearest, scale = round(_number(value), precision), 10.0**precision
    if method not in ("common", "ceil", "floor"):
        raise _WrongValue("`round` has the methods common, ceil and floor")
    return _exact(nearest if method == "common" else (math.ceil if method == "ceil" else math.floor)(value * scale) / scale)


def _sum(items: Any, path: Any, total: Any) -> Any:
    for item in _items(items):
        total = _exact(total + _number(_attribute(item, path)))
    return _exact(total)


# These take the same time whatever the size of a list or a map.
_LOOKUPS: dict[str, Callable[..., Any]] = {
    "undefined": lambda: _UNDEFINED,
    "get": _get,
    "call": _call,
    "not": lambda value: not value,
    ".get": lambda holder, key, other: holder[key] if _contains(key, _mapping(holder)) else other,
    "|default": lambda value, other, if_empty: other if value is _UNDEFINED or (if_empty and not value) else value,
    "|length": lambda value: len(value if isinstance(value, (str, list, dict)) else _items(value)),
    "|safe": str,
    "is defined": lambda value: value is not _UNDEFINED,
    "is undefined": lambda value: value is _UNDEFINED,
    "is none": lambda value: value is None,
    "is true": lambda value: value is True,
    "is false": lambda value: value is False,
    "is boolean": lambda value: isinstance(value, bool),
    "is string": lambda value: isinstance(value, str),
    "is number": lambda value: isinstance(value, (int, float)),
    "is integer": lambda value: type(value) is int,
    "is float": lambda value: isinstance(value, float),
    "is mapping": lambda value: isinstance(value, dict),
    "is iterable": lambda value: value is not None and not isinstance(value, (int, float)),
    "is sequence": lambda value: value is not None and not isinstance(value, (int, float)),
}

_OPERATIONS: dict[str, Callable[..., Any]] = {
    **_LOOKUPS,
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "dict": lambda *items: dict(zip(items[::2], items[1::2])),
    "slice": lambda whole, start, stop, step: whole[start:stop:step],
    "range": _range,
    "negative": lambda value: _exact(-_number(value)),
    "+": _add,
    "-": lambda a, b: _exact(_number(a) - _number(b)),
    "*": _multiply,
    "/": lambda a, b: _exact(_number(a) / _number(b)),
    "//": lambda a, b: _exact(_number(a) // _number(b)),
    "%": lambda a, b: _formatted(a, b if isinstance(b, tuple) else (b,)) if isinstance(a, str) else _remainder(a, b),
    "**": lambda a, b: _exact(math.pow(_number(a), _number(b))),
    "~": lambda *parts: "".join(map(str, parts)),
    "==": lambda a, b: a == b,
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    ">=": lambda a, b: a >= b,
    "in": _contains,
    "is odd": lambda value: _remainder(value, 2) == 1,
    "is even": lambda value: _remainder(value, 2) == 0,
    "is divisibleby": lambda value, by: _remainder(value, by) == 0,
    "is eq": lambda a, b: a == b,
    "is ne": lambda a, b: a != b,
    "is lt": lambda a, b: a < b,
    "is le": lambda a, b: a <= b,
    "is gt": lambda a, b: a > b,
    "is ge": lambda a, b: a >= b,
    "is in": _contains,
    ".items": lambda holder: list(_mapping(holder).items()),
    ".keys": lambda holder: list(_mapping(holder)),
    ".values": lambda holder: list(_mapping(holder).values()),
    ".strip": lambda text, characters: _string(text).strip(characters),
    ".lstrip": lambda text, characters: _string(text).lstrip(characters),
    ".rstrip": lambda text, characters: _string(text).rstrip(characters),
    ".upper": lambda text: _string(text).upper(),
    ".lower": lambda text: _string(text).lower(),
    ".capitalize": lambda text: _string(text).capitalize(),
    ".title": lambda text: _string(text).title(),
    ".startswith": lambda text, start: _string(text).startswith(start),
    ".endswith": lambda text, end: _string(text).endswith(end),
    ".split": lambda text, separator, most: _string(text).split(separator, most),
    ".splitlines": lambda text: _string(text).splitlines(),
    ".replace": lambda text, old, new, most: _replace(_string(text), _string(old), _string(new), _number(most)),
    ".join": lambda separator, items: _join(_items(items), _string(separator)),
    "|abs": lambda value: abs(_number(value)),
    "|capitalize": lambda value: str(value).capitalize(),
    "|dictsort": lambda holder, case, by, back: _sort(list(_mapping(holder).items()), back, case, int(by == "value")),
    "|escape": _escape_html,
    "|first": lambda items: _get(_items(items), 0),
    "|float": lambda value, other: _to_number(value, other, float),
    "|format": lambda pattern, *values: _formatted(str(pattern), values),
    "|indent": _indent,
    "|int": lambda value, other: _to_number(value, other, math.trunc),
    "|items": lambda holder: [] if holder is _UNDEFINED else list(_mapping(holder).items()),
    "|join": lambda items, between, path: _join([str(_attribute(each, path)) for each in _items(items)], str(between)),
    "|last": lambda items: _get(_items(items), -1),
    "|list": lambda items: list(_items(items)),
    "|lower": lambda value: str(value).lower(),
    "|map": _map,
    "|max": lambda items, heeds_case, path: _get(_sort(items, True, heeds_case, path), 0),
    "|min": lambda items, heeds_case, path: _get(_sort(items, False, heeds_case, path), 0),
    "|reject": lambda items, test, *values: _select(False, items, None, test, values),
    "|rejectattr": lambda items, path, test, *values: _select(False, items, path, test, values),
    "|replace": lambda value, old, new, most: _replace(str(value), str(old), str(new), most),
    "|reverse": lambda items: items[::-1] if isinstance(items, str) else list(_items(items))[::-1],
    "|round": _round,
    "|select": lambda items, test, *values: _select(True, items, None, test, values),
    "|selectattr": lambda items, path, test, *values: _select(True, items, path, test, values),
    "|sort": _sort,
    "|string": str,
    "|sum": _sum,
    "|title": lambda value: _title(str(value)),
    "|tojson": _to_json,
    "|trim": lambda value, characters: str(value).strip(characters),
    "|truncate": _shorten_text,
    "|unique": _unique,
    "|upper": lambda value: str(value).upper(),
}


_LOOP_FIELDS: dict[str, Callable[[Any, int], Any]] = {
    "index": lambda items, index: index + 1,
    "index0": lambda items, index: index,
    "revindex": lambda items, index: len(items) - index,
    "revindex0": lambda items, index: len(items) - index - 1,
    "first": lambda items, index: index == 0,
    "last": lambda items, index: index == len(items) - 1,
    "length": lambda items, index: len(items),
    "previtem": lambda items, index: items[index - 1] if index else _UNDEFINED,
    "nextitem": lambda items, index: _get(items, index + 1),
}


def _name_parts(names: list[str], item: Any, items: dict[str, Any]) -> None:
    parts = [item] if len(names) == 1 else _items(item)
    if len(parts) != len(names):
        raise _WrongValue(f"a loop names {len(names)} parts of an item that has {len(parts)}")
    items.update(zip(names, parts))


def _compile_filtered(expr: _Json, depth: int) -> _Evaluate:
    names, whole, passes = expr["each"], _compile_expr(expr["in"], depth), _compile_expr(expr["if"], depth)

    def filtered(attempt: "_Attempt") -> list[Any]:
        # The test may run again inside the loop that it filters, whose item has the same names.
        outer = {name: attempt.items.get(name) for name in names}
        kept = []
        for item in _items(whole(attempt)):
            attempt.spend(0)
            _name_parts(names, item, attempt.items)
            if passes(attempt):
                kept.append(item)
        attempt.items.update(outer)
        return kept

    return filtered


def _compile_field(holder: _Json, key: Any, read: _Evaluate) -> _Evaluate:
    """Most of what a template evaluates is a field with a fixed name."""
    item = holder.get("item")

    def field(attempt: "_Attempt") -> Any:
        value = attempt.items[item] if item else read(attempt)
        return value.get(key, _UNDEFINED) if type(value) is dict else _get(value, key)

    return field


def _compile_applied(op: str, exprs: list[_Json], depth: int) -> _Evaluate:
    args = [_compile_expr(arg, depth) for arg in exprs]
    if op == "get" and "value" in exprs[1]:
        return _compile_field(exprs[0], exprs[1]["value"], args[0])
    if op == "if":
        return lambda attempt: args[1](attempt) if args[0](attempt) else args[2](attempt)
    if op == "flag":
        return lambda attempt: attempt.inputs.flag_as_given(args[0](attempt)) or args[1](attempt)
    if op == "filter":
        return lambda attempt: attempt.inputs.filter(args[1](attempt), str(args[0](attempt)))

    def joined(attempt: "_Attempt") -> Any:
        value = _UNDEFINED
        for arg in args:
            value = arg(attempt)
            if bool(value) == (op == "or"):
                break
        return value

    if op in ("and", "or"):
        return joined
    operation = _OPERATIONS[op]
    if op in _LOOKUPS and len(args) == 1:
        return lambda attempt: operation(args[0](attempt))
    if op in _LOOKUPS:
        return lambda attempt: operation(*[arg(attempt) for arg in args])
    # These share the items of their input, so they neither read nor make any text.
    is_shallow = op in (".items", ".keys", ".values", "|list")

    def applied(attempt: "_Attempt") -> Any:
        values = [arg(attempt) for arg in args]
        try:
            result = operation(*values)
        except (_WrongValue, _LimitError):
            raise
        except (TypeError, ValueError, LookupError, ArithmeticError) as error:
            raise _WrongValue(str(error)) from None
        size = _ITEM_SIZE * len(result) if is_shallow else _size_of(result)
        _fits(size)
        attempt.spend(size if is_shallow else size + sum(map(_size_of, values)))
        return result

    return applied


def _compile_expr(expr: _Json, depth: int = 0) -> _Evaluate:
    if depth > _MAX_EXPR_DEPTH:
        raise _LimitError(f"an expression nests more than {_MAX_EXPR_DEPTH} deep")
    if "op" in expr:
        return _compile_applied(expr["op"], expr["args"], depth + 1)
    if "each" in expr:
        return _compile_filtered(expr, depth + 1)
    if "value" in expr:
        value = expr["value"]
        return lambda attempt: value
    if "flag" in expr:
        flag, among = expr["flag"], expr["in"]
        return lambda attempt: attempt.inputs.flags[flag] in among
    if "item" in expr:
        item = expr["item"]
        return lambda attempt: attempt.items[item]
    if "placeholder" in expr:
        name, is_needed = expr["placeholder"], expr.get("needed", False)
        return lambda attempt: attempt.read(name, is_needed)
    loop, field = expr["loop"], _LOOP_FIELDS[expr["field"]]
    return lambda attempt: field(*attempt.loops[loop])
