"""Written by promptc. Edit the sources and build again, since a build replaces this file."""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypedDict, TypeVar, overload

CountTokens = Callable[[str], float]


@dataclass(frozen=True)
class Truncation:
    """A value that was cut to its limit. For a list, `kept` and `dropped` count items."""

    placeholder: str
    tokens: float
    max_tokens: int
    kept: int | None = None
    dropped: int | None = None


@dataclass(frozen=True)
class RenderedTool:
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class RenderedReminder:
    name: str
    text: str
    trigger: dict[str, Any] | None


@dataclass(frozen=True)
class RenderedPrompt:
    """`fixed_prefix` is the start of `text` that is worth caching."""

    text: str
    fixed_prefix: str
    tools: list[RenderedTool]
    reminders: list[RenderedReminder]
    truncated: list[Truncation]


@dataclass(frozen=True)
class RenderedTemplate:
    text: str
    truncated: list[Truncation]


# The rest follows promptc/runtime step by step, so that both give the same text.

_Json = Mapping[str, Any]
_Given = Mapping[str, object] | None
_Item = str | dict[str, str | None]
_Scope = Mapping[str, tuple[_Item, dict[str, bool]]]
_Result = TypeVar("_Result")

_MAX_NESTING = 100
_MAX_LOOP_ITERATIONS = 200_000
_MAX_LOOP_OUTPUT = 16 * 1024 * 1024
_BLANK = " \t\n"
_MARKER = "[truncated]"
_PIECE = re.compile(
    r"(?<=[0-9])[A-Za-z]"
    r"| ?[b-df-hj-np-tv-xz]{2}(?=[b-df-hj-np-tv-xz]{2})"
    r"| ?[A-Z]?[a-z]{1,6}"
    r"| ?[A-Z]{1,2}"
    r"|[0-9]{1,3}"
    r"|\n{1,2}| {2,8}"
    r"| ?([!-/:-@\[-`{-~])\1{0,2}"
    r"|.",
    re.DOTALL,
)


def _estimate_tokens(text: str) -> float:
    tokens = 0.0
    for piece in _PIECE.finditer(text):
        code = ord(text[piece.end() - 1])
        # JavaScript sees a character above U+FFFF as two.
        tokens += 1 if code < 0x800 else 1.5 if code <= 0xFFFF else 3
    return math.ceil(tokens)


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def _longest_fit(max_size: int, fits: Callable[[int], bool]) -> int:
    fitting, too_large = 0, max_size + 1
    while too_large - fitting > 1:
        size = min(fitting * 2 + 1, (fitting + too_large) // 2)
        if fits(size):
            fitting = size
        else:
            too_large = size
    return fitting


def _truncate(value: str, max_tokens: int, count: CountTokens) -> str:
    if count(_MARKER) > max_tokens:
        return "\u2026"
    lines = value.split("\n")

    def first_lines(number: int) -> str:
        return "".join(line + "\n" for line in lines[:number])

    line_count = _longest_fit(len(lines) - 1, lambda number: count(first_lines(number) + _MARKER) <= max_tokens)
    whole_lines = first_lines(line_count)
    if line_count > 0 and max_tokens - count(whole_lines + _MARKER) <= count(whole_lines):
        return whole_lines + _MARKER

    # The search must try the same lengths as in JavaScript, where they are in UTF-16 units.
    units = _utf16(lines[line_count])

    def cut_at(length: int) -> str:
        start = units[: length * 2].decode("utf-16-le", "surrogatepass")
        return whole_lines + re.sub(r"[\ud800-\udbff]\Z", "", start) + _MARKER

    return cut_at(_longest_fit(len(units) // 2, lambda length: count(cut_at(length)) <= max_tokens))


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


def _wrong_type(path: str, expected: str, value: object) -> TypeError:
    return TypeError(f"The value for {path} must be {expected}, but its type is {type(value).__name__}.")


def _checked_text(path: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong_type(path, "a string", value)
    return value


def _checked_item(path: str, item: object, fields: Literal[True] | list[_Json]) -> _Item:
    if fields is True:
        return _checked_text(path, item)
    if not isinstance(item, Mapping):
        raise _wrong_type(path, "a record", item)
    record: dict[str, str | None] = {}
    for definition in fields:
        name = definition["name"]
        value = item.get(name)
        if value is None and not definition.get("optional"):
            raise TypeError(f"The value for {path} needs the field {name}.")
        record[name] = None if value is None else _checked_text(f"{path}.{name}", value)
    return record


class _Inputs:
    """The flags and values of one call. A value is checked when it is first read."""

    def __init__(self, agent: _Json, values: _Given, flags: _Given, count_tokens: CountTokens | None) -> None:
        self.agent = agent
        self.flags = _resolve_flags(agent, flags or {}, values or {})
        self.short_lists: dict[str, Truncation] = {}
        self._given = values or {}
        self._count_tokens = count_tokens or _estimate_tokens
        self._counts: dict[str, float] = {}
        self._values: dict[str, str | list[_Item] | None] = {}
        self._gaps: dict[str, tuple[str | None, Truncation | None]] = {}

    def definition(self, name: str) -> _Json:
        return {"aliases": [], **self.agent["placeholders"].get(name, {})}

    def read(self, name: str) -> str | list[_Item] | None:
        if name not in self._values:
            self._values[name] = self._first_given(name)
        return self._values[name]

    def _first_given(self, placeholder: str) -> str | list[_Item] | None:
        definition = self.definition(placeholder)
        for name in [placeholder, *definition["aliases"]]:
            value = self._given.get(name)
            if value is None:
                continue
            if "list" not in definition:
                return _checked_text(name, value)
            if not isinstance(value, (list, tuple)):
                raise _wrong_type(name, "a list", value)
            return [_checked_item(f"{name}[{index}]", item, definition["list"]) for index, item in enumerate(value)]
        return None

    def all_items(self, name: str) -> list[_Item]:
        value = self.read(name)
        return value if isinstance(value, list) else []

    def items(self, name: str) -> list[_Item]:
        cut = self.short_lists.get(name)
        return self.all_items(name)[: cut.kept] if cut else self.all_items(name)

    def count(self, text: str) -> float:
        if text not in self._counts:
            count: object = self._count_tokens(text)
            if isinstance(count, bool) or not isinstance(count, (int, float)) or not count >= 0:
                raise TypeError(f"count_tokens must return a number, 0 or more, but it returned {count!r:.40}.")
            self._counts[text] = count
        return self._counts[text]

    def cut_of(self, name: str, text: str) -> Truncation | None:
        limit = self.definition(name).get("maxTokens")
        if limit is None or self.count(text) <= limit:
            return None
        return Truncation(name, self.count(text), limit)

    def gap(self, name: str) -> tuple[str | None, Truncation | None]:
        if name not in self._gaps:
            value = self.read(name)
            if isinstance(value, str):
                cut = self.cut_of(name, value)
                self._gaps[name] = _truncate(value, cut.max_tokens, self.count) if cut else value, cut
            else:
                self._gaps[name] = self.definition(name).get("default"), None
        return self._gaps[name]


def _trimmed(text: str, outline: str) -> str:
    """Blank lines are judged by the outline, so that trimming never depends on a value."""
    first = len(outline) - len(outline.lstrip(_BLANK))
    if first == len(outline):
        return ""
    end = outline.find("\n", len(outline.rstrip(_BLANK)))
    return text[outline.rfind("\n", 0, first) + 1 : len(text) - (0 if end < 0 else len(outline) - end)]


@dataclass
class _Draft:
    """`outline` has one letter in place of each value. `fixed` is the text before the first use of a value."""

    text: list[str] = field(default_factory=list)
    outline: list[str] = field(default_factory=list)
    fixed: str = ""
    fixed_ends_at: Literal["gap", "logic", "when"] | None = None
    is_on: bool = True

    def end_fixed_text(self, at: Literal["gap", "logic"]) -> None:
        if not self.fixed_ends_at:
            self.fixed, self.fixed_ends_at = "".join(self.text), at

    def final_text(self, trim: bool) -> str:
        text = "".join(self.text)
        return _trimmed(text, "".join(self.outline)) if trim else text

    def fixed_text(self, trim: bool) -> str:
        return _trimmed(self.fixed, self.fixed + ("x" if self.fixed_ends_at == "gap" else "")) if trim else self.fixed


class _LimitError(ValueError):
    pass


class _LoopTooLong(Exception):
    def __init__(self, cut: Truncation) -> None:
        self.cut = cut


def _item_value(reference: _Json, scope: _Scope) -> _Item | None:
    item = scope[reference["item"]][0]
    if "field" not in reference:
        return item
    return item.get(reference["field"]) if isinstance(item, dict) else None


class _Writer:
    """One attempt to resolve branches and loops, and to fill gaps."""

    def __init__(self, inputs: _Inputs) -> None:
        self.inputs = inputs
        self.printed: dict[str, tuple[str | None, Truncation | None]] = {}
        self._iterations = 0
        self._loop_output = 0

    def write(self, entry: _Json, key: str) -> _Draft:
        draft = _Draft()
        draft.is_on = "when" not in entry or self._holds(entry["when"], {}, draft)
        if draft.fixed_ends_at:
            draft.fixed_ends_at = "when"
        if draft.is_on:
            self._write_nodes(entry[key], {}, draft, 0)
        return draft

    def text_if_on(self, entry: _Json, key: str) -> str | None:
        draft = self.write(entry, key)
        return draft.final_text(entry.get("trim", False)) if draft.is_on else None

    def _refusal(self, reason: str) -> _LimitError:
        return _LimitError(f'Agent "{self.inputs.agent["name"]}" cannot be rendered: {reason}.')

    def _holds(self, test: _Json, scope: _Scope, draft: _Draft) -> bool:
        if "not" in test:
            return not self._holds(test["not"], scope, draft)
        if "all" in test:
            return all(self._holds(part, scope, draft) for part in test["all"])
        if "any" in test:
            return any(self._holds(part, scope, draft) for part in test["any"])
        if "flag" in test:
            return self.inputs.flags.get(test["flag"]) in test["in"]
        draft.end_fixed_text("logic")
        if "loop" in test:
            return scope[test["loop"]][1][test["is"]]
        if "list" in test:
            return test["has"] in self.inputs.all_items(test["list"])
        value = _item_value(test, scope) if "item" in test else self.inputs.read(test["placeholder"])
        if value is None and "placeholder" in test:
            value = self.inputs.definition(test["placeholder"]).get("default")
        return ("" if value == [] else value) in test["in"]

    def _add(self, text: str, outline: str, scope: _Scope, draft: _Draft) -> None:
        draft.text.append(text)
        draft.outline.append(outline)
        if scope:
            self._loop_output += len(text) if text.isascii() else len(_utf16(text)) // 2
        if self._loop_output > _MAX_LOOP_OUTPUT:
            raise self._refusal("its loops write more than 16 MiB")

    def _write_nodes(self, nodes: list[str | _Json], scope: _Scope, draft: _Draft, depth: int) -> None:
        if depth > _MAX_NESTING:
            raise self._refusal(f"its branches and loops nest more than {_MAX_NESTING} deep")
        for node in nodes:
            if isinstance(node, str):
                self._add(node, node, scope, draft)
            elif "for" in node:
                self._write_loop(node, scope, draft, depth + 1)
            elif "when" in node:
                branch = node["text"] if self._holds(node["when"], scope, draft) else node.get("else", [])
                self._write_nodes(branch, scope, draft, depth + 1)
            else:
                draft.end_fixed_text("gap")
                value = _item_value(node, scope) if "item" in node else self._print(node["placeholder"])
                self._add(value if isinstance(value, str) else "", "x", scope, draft)

    def _print(self, name: str) -> str | None:
        self.printed[name] = self.inputs.gap(name)
        return self.printed[name][0]

    def _write_loop(self, loop: _Json, outer: _Scope, draft: _Draft, depth: int) -> None:
        draft.end_fixed_text("logic")
        items = self.inputs.items(loop["in"])
        scope = dict(outer)
        body = _Draft()
        try:
            for index, item in enumerate(items):
                self._iterations += 1
                if self._iterations > _MAX_LOOP_ITERATIONS:
                    raise self._refusal(f"its loops run more than {_MAX_LOOP_ITERATIONS} times")
                scope[loop["for"]] = item, {"first": index == 0, "last": index == len(items) - 1}
                self._write_nodes(loop["text"], scope, body, depth)
        except _LimitError:
            # A list that is over its limit is shortened, not refused, however long it is.
            self._check_fit(loop["in"], "".join(body.text))
            raise
        self._check_fit(loop["in"], "".join(body.text))
        draft.text += body.text
        draft.outline += body.outline

    def _check_fit(self, name: str, text: str) -> None:
        cut = self.inputs.cut_of(name, text) if text else None
        if cut:
            raise _LoopTooLong(cut)


def _shorten(inputs: _Inputs, overrun: Truncation, compose: Callable[[_Writer], object]) -> None:
    name = overrun.placeholder
    first = inputs.short_lists.get(name, overrun)

    def keep(count: int) -> None:
        inputs.short_lists[name] = replace(first, kept=count, dropped=len(inputs.all_items(name)) - count)

    def fits(count: int) -> bool:
        keep(count)
        try:
            compose(_Writer(inputs))
        except _LoopTooLong as error:
            # Another list that is too long has its turn next.
            return error.cut.placeholder != name
        return True

    keep(_longest_fit(len(inputs.items(name)) - 1, fits))


def _fill(inputs: _Inputs, compose: Callable[[_Writer], _Result]) -> tuple[_Result, list[Truncation]]:
    """Runs `compose` with ever shorter lists until every loop fits."""
    while True:
        writer = _Writer(inputs)
        try:
            result = compose(writer)
            break
        except _LoopTooLong as error:
            overrun = error.cut
        _shorten(inputs, overrun, compose)

    missing = []
    for name, (text, _) in writer.printed.items():
        aliases = ", ".join(inputs.definition(name)["aliases"])
        if text is None:
            missing.append(f"{name} (or {aliases})" if aliases else name)
    if missing:
        raise ValueError(f'Agent "{inputs.agent["name"]}" needs a value for {", ".join(missing)}.')
    return result, [*(cut for _, cut in writer.printed.values() if cut), *inputs.short_lists.values()]


def _write_sections(agent: _Json, writer: _Writer) -> tuple[str, str]:
    separator: str = agent["separator"]
    texts: list[str] = []
    before_values = before_break = None
    for section in agent["sections"]:
        trim = section.get("trim", False)
        draft = writer.write(section, "text")
        if draft.fixed_ends_at and before_values is None:
            start = draft.fixed_text(trim)
            # The separator is fixed only if no value can take the section away.
            stays = start != "" or draft.fixed_ends_at == "gap" or (draft.fixed_ends_at == "logic" and not trim)
            before_values = separator.join([*texts, start] if stays else texts)
        if draft.is_on and (not trim or "".join(draft.outline).strip(_BLANK)):
            texts.append(draft.final_text(trim))
        if section.get("cacheBreak"):
            before_break = separator.join(texts)
    text = separator.join(texts) + agent["ending"] if texts else ""
    return text, next(prefix for prefix in (before_break, before_values, text) if prefix is not None)


def _render(agent: _Json, values: _Given, flags: _Given, count_tokens: CountTokens | None) -> RenderedPrompt:
    def compose(writer: _Writer) -> RenderedPrompt:
        text, fixed_prefix = _write_sections(agent, writer)
        tools = [
            RenderedTool(tool["name"], description, tool["schema"])
            for tool in agent["tools"]
            if (description := writer.text_if_on(tool, "description")) is not None
        ]
        reminders = [
            RenderedReminder(reminder["name"], words, reminder.get("trigger"))
            for reminder in agent["reminders"]
            if (words := writer.text_if_on(reminder, "text")) is not None
        ]
        return RenderedPrompt(text, fixed_prefix, tools, reminders, [])

    prompt, truncated = _fill(_Inputs(agent, values, flags, count_tokens), compose)
    return replace(prompt, truncated=truncated)


def _render_template(
    agent: _Json, name: str, values: _Given, flags: _Given, count_tokens: CountTokens | None
) -> RenderedTemplate:
    templates = {template["name"]: template for template in agent.get("templates", [])}
    if name not in templates:
        raise ValueError(f'There is no template named "{name}". Available: {", ".join(templates) or "none"}.')

    def compose(writer: _Writer) -> str:
        text = writer.text_if_on(templates[name], "text")
        if text is None:
            raise ValueError(f'Template "{name}" is off for these flags and values.')
        return text

    return RenderedTemplate(*_fill(_Inputs(agent, values, flags, count_tokens), compose))
