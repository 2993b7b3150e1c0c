_MAX_NESTING = 100
_MAX_LOOP_ITERATIONS = 200_000
_MAX_LOOP_OUTPUT = 16 * 1024 * 1024
_BLANK = " \t\n"


class _Prompt:
    """A prompt.json, with the functions that are made from it once for all calls."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.data = data = json.loads(source)
        self.placeholders: _Json = data["placeholders"]
        self.checks = {name: _check_for(definition) for name, definition in self.placeholders.items()}
        self.compiled: dict[int, Any] = {}

    @cached_property
    def hash(self) -> str:
        data = json.loads(self.source, parse_int=str, parse_float=str)
        content = {key: value for key, value in data.items() if key not in ("version", "name", "description")}
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace").decode()
        state = 0xCBF29CE484222325
        for character in text:
            state = (state ^ ord(character)) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
        return f"{state:016x}"


class _Inputs:
    """What the caller gave to one call. A value is checked when it is first read."""

    def __init__(self, prompt: _Prompt, values: _Given, flags: _Given, count: CountTokens | None, filters: _Given) -> None:
        agent = prompt.data
        self.prompt = prompt
        self.flags = _resolve_flags(agent, flags or {}, values or {}) if agent["flags"] else {}
        self.values: dict[str, Any] = {}
        self.short_lists: dict[str, Truncation] = {}
        self._given = values or {}
        self._flags = flags or {}
        self._filters: _Json = filters or {}
        self._count_tokens = count or _estimate_tokens  # needs maxTokens
        self._counts: dict[str, float] = {}
        if "filters" in agent and (lacking := [name for name in agent["filters"] if not callable(self._filters.get(name))]):
            raise ValueError(f'Agent "{agent["name"]}" needs a function in filters for {", ".join(lacking)}.')

    def given(self, placeholder: str) -> Any:
        definition = self.prompt.placeholders[placeholder]
        for name in (placeholder, *definition["aliases"]):
            value = self._given.get(name, _UNDEFINED)
            if value is None and "default" not in definition:
                if definition.get("optional") or definition.get("type") == "any":
                    return None
            if value is not None and value is not _UNDEFINED:
                try:
                    checked = self.values[placeholder] = self.prompt.checks[placeholder](value, 0)
                except _Mismatch as error:
                    raise TypeError(f"The value for {name}{error.path} {error}.") from None
                return checked
        return _UNDEFINED

    def flag_as_given(self, name: str) -> object:
        return self._flags.get(name) or self._given.get(name)

    def filter(self, name: str, text: str) -> str:
        result: object = self._filters[name](text)
        if not isinstance(result, str):
            raise TypeError(f"The filter {name} must return a string.")
        return _check_string(result, 0)

    def count(self, text: str) -> float:  # needs maxTokens
        if text not in self._counts:
            count: object = self._count_tokens(text)
            if isinstance(count, bool) or not isinstance(count, (int, float)) or not count >= 0:
                raise TypeError(f"count_tokens must return a number, 0 or more, but it returned {count!r:.40}.")
            self._counts[text] = count
        return self._counts[text]


class _Literal(str):
    """The template's own text. Only that is trimmed, so that trimming never depends on a value."""


def _is_blank(part: str) -> bool:
    return type(part) is _Literal and not part.strip(_BLANK)


def _trimmed(parts: list[str]) -> str | None:
    """None if all of it is blank."""
    first, last = 0, len(parts) - 1
    while first <= last and _is_blank(parts[first]):
        first += 1
    if first > last:
        return None
    while _is_blank(parts[last]):
        last -= 1
    text, head, tail = "".join(parts), parts[first], parts[last]
    start = sum(map(len, parts[:first])) + (len(head) - len(head.lstrip(_BLANK)) if type(head) is _Literal else 0)
    after = sum(map(len, parts[last + 1 :])) + (len(tail) - len(tail.rstrip(_BLANK)) if type(tail) is _Literal else 0)
    end = text.find("\n", len(text) - after)
    return text[text.rfind("\n", 0, start) + 1 : len(text) if end < 0 else end]


class _LoopTooLong(Exception):
    """Ends an attempt. `size` is the number of items that the loop had, out of `total`."""

    def __init__(self, cut: Truncation, size: int, total: int) -> None:
        self.cut, self.size, self.total = cut, size, total


class _Attempt:
    """One try at writing all the texts of a call, with lists of some length. The limits count across those texts."""

    def __init__(self, inputs: _Inputs) -> None:
        self.inputs = inputs
        self.items: dict[str, Any] = {}
        self.loops: dict[str, list[Any]] = {}
        self.missing: list[str] = []
        self.truncated: list[Truncation] = []
        self.escaped: list[Escape] = []
        self.parts: list[str] = []
        # How many parts came before the first gap, loop or test on a value, and which of those it was.
        self.fixed: tuple[int, str] | None = None
        self.work = self.iterations = self.loop_output = 0

    def spend(self, work: int) -> None:
        self.work += work + 16
        if self.work > _MAX_WORK:
            raise _LimitError("its expressions read and make more than 256 MiB")

    def read(self, name: str, is_needed: bool) -> Any:
        if not self.fixed:
            self.fixed = len(self.parts), "logic"
        inputs = self.inputs
        value = inputs.values[name] if name in inputs.values else inputs.given(name)
        if value is not _UNDEFINED:
            return value
        definition = inputs.prompt.placeholders[name]
        if "default" in definition:
            return inputs.prompt.checks[name](definition["default"], 0)
        is_required = not definition.get("optional") if "type" in definition else is_needed and "list" not in definition
        if is_required and name not in self.missing:
            self.missing.append(name)
        return value

    def write(self, entry: _Json, key: str) -> bool:
        """Fills `parts`. False if the entry's condition does not hold."""
        prompt, nodes = self.inputs.prompt, entry[key]
        if id(nodes) not in prompt.compiled:
            test = _compile_expr(entry["when"]) if "when" in entry and key != "title" else None
            prompt.compiled[id(nodes)] = test, _compile_nodes(nodes, prompt, 0)
        test, step = prompt.compiled[id(nodes)]
        self.parts, self.fixed = [], None
        is_on = test is None or bool(test(self))
        if self.fixed:
            self.fixed = 0, "when"
        if is_on:
            step(self)
        return is_on

    def text_if_on(self, entry: _Json, key: str) -> str | None:
        if not self.write(entry, key):
            return None
        return _trimmed(self.parts) or "" if entry.get("trim") else "".join(self.parts)


_Step = Callable[[_Attempt], None]


def _keep_inside(text: str, elements: list[str], placeholder: str, escaped: list[Escape]) -> str:
    def note(found: re.Match[str]) -> str:
        element = next(name for name in elements if name.lower() == found.group(1).lower())
        if (entry := _make(Escape, placeholder, element)) not in escaped:
            escaped.append(entry)
        return "&lt;"

    names = "|".join(map(re.escape, elements))
    return re.sub(rf"<(?=/[ \t\r\n]*({names})(?![\w:-]|\.\w))", note, text, flags=re.IGNORECASE | re.ASCII)


def _compile_print(node: _Json, prompt: _Prompt) -> _Step:
    is_gap = "placeholder" in node
    name = node["placeholder"] if is_gap else node.get("of", "")
    evaluate = _compile_expr({"placeholder": name, "needed": True} if is_gap else node["print"])
    limit = (prompt.placeholders[name] if is_gap else node).get("maxTokens")
    within = node.get("within")

    def write_value(attempt: _Attempt) -> None:
        if not attempt.fixed:
            attempt.fixed = len(attempt.parts), "gap"
        text = str(evaluate(attempt))
        # A default is the author's own text.
        is_given = not is_gap or name in attempt.inputs.values
        if within and is_given and "</" in text:  # needs within
            text = _keep_inside(text, within, name, attempt.escaped)
        if limit and is_given and (tokens := attempt.inputs.count(text)) > limit:  # needs maxTokens
            if all(cut.placeholder != name for cut in attempt.truncated):
                attempt.truncated.append(_make(Truncation, name, tokens, limit))
            text = _truncate(text, limit, attempt.inputs.count)
        attempt.parts.append(text)

    return write_value


def _compile_loop(loop: _Json, prompt: _Prompt, depth: int) -> _Step:
    names, placeholder = loop["for"], loop.get("of", "")
    evaluate, body = _compile_expr(loop["in"]), _compile_nodes(loop["text"], prompt, depth)
    limit = prompt.placeholders.get(placeholder, {}).get("maxTokens")
    name, is_unpacked = names[0], len(names) > 1

    def write_loop(attempt: _Attempt) -> None:
        parts, scope = attempt.parts, attempt.items
        if not attempt.fixed:
            attempt.fixed = len(parts), "logic"
        every = _items(evaluate(attempt))
        cut = attempt.inputs.short_lists.get(placeholder)
        items = every[: cut.kept] if cut else every
        start = counted = len(parts)
        written = attempt.loop_output
        # In format 2 an inner loop could have the item's name of an outer one.
        outer = attempt.loops.get(name, []), scope.get(name)
        place = attempt.loops[name] = [items, 0]
        refusal = None
        try:
            for place[1], item in enumerate(items):
                attempt.iterations += 1
                if attempt.iterations > _MAX_LOOP_ITERATIONS:
                    raise _LimitError(f"its loops run more than {_MAX_LOOP_ITERATIONS} times")
                if is_unpacked:
                    _name_parts(names, item, scope)
                else:
                    scope[name] = item
                body(attempt)
                added = "".join(parts[counted:])
                # JavaScript counts UTF-16 units.
                written = attempt.loop_output = written + (len(added) if added.isascii() else len(_utf16(added)) // 2)
                counted = len(parts)
                if written > _MAX_LOOP_OUTPUT:
                    raise _LimitError("its loops write more than 16 MiB")
        except _LimitError as error:
            refusal = error
        # A list that is over its limit is shortened, not refused, however long it is.
        if limit and (text := "".join(parts[start:])) and (tokens := attempt.inputs.count(text)) > limit:  # needs maxTokens
            raise _LoopTooLong(_make(Truncation, placeholder, tokens, limit), len(items), len(every))
        if refusal:
            raise refusal
        attempt.loops[name], scope[name] = outer

    return write_loop


def _compile_node(node: _Json, prompt: _Prompt, depth: int) -> _Step:
    if "for" in node:  # needs for
        return _compile_loop(node, prompt, depth + 1)
    if "when" not in node:
        return _compile_print(node, prompt)
    test = _compile_expr(node["when"])
    then = _compile_nodes(node["text"], prompt, depth + 1)
    otherwise = _compile_nodes(node.get("else", []), prompt, depth + 1)
    return lambda attempt: then(attempt) if test(attempt) else otherwise(attempt)


def _compile_nodes(nodes: list[str | _Json], prompt: _Prompt, depth: int) -> _Step:
    if depth > _MAX_NESTING:
        raise _LimitError(f"its branches and loops nest more than {_MAX_NESTING} deep")
    steps: list[Any] = []
    for node in nodes:
        steps.append(_Literal(node) if isinstance(node, str) else _compile_node(node, prompt, depth))

    def write_nodes(attempt: _Attempt) -> None:
        for step in steps:
            if type(step) is _Literal:
                attempt.parts.append(step)
            else:
                step(attempt)

    return write_nodes


def _missing_values(attempt: _Attempt) -> ValueError:
    prompt = attempt.inputs.prompt
    aliases = {name: ", ".join(prompt.placeholders[name]["aliases"]) for name in attempt.missing}
    names = ", ".join(f"{name} (or {others})" if others else name for name, others in aliases.items())
    return ValueError(f'Agent "{prompt.data["name"]}" needs a value for {names}.')


def _try_once(attempt: _Attempt, compose: Callable[[_Attempt], _Result]) -> _Result:
    try:
        return compose(attempt)
    except (_WrongValue, _LimitError) as error:
        # What went wrong most likely follows from the value that is not there.
        if attempt.missing:
            raise _missing_values(attempt) from None
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f'Agent "{attempt.inputs.prompt.data["name"]}" cannot be rendered: {error}.') from None


def _shorten(inputs: _Inputs, overrun: _LoopTooLong, compose: Callable[[_Attempt], object]) -> None:
    name = overrun.cut.placeholder
    first: Any = inputs.short_lists.get(name, overrun.cut)

    def keep(count: int) -> None:
        inputs.short_lists[name] = replace(first, kept=count, dropped=overrun.total - count)

    def fits(count: int) -> bool:
        keep(count)
        try:
            _try_once(_Attempt(inputs), compose)
        except _LoopTooLong as error:
            # Another list that is too long has its turn next.
            return error.cut.placeholder != name
        return True

    keep(_longest_fit(overrun.size - 1, fits))


def _fill(inputs: _Inputs, compose: Callable[[_Attempt], _Result]) -> tuple[_Result, list[Truncation], list[Escape]]:
    """Runs `compose` with ever shorter lists until every loop fits."""
    while True:
        attempt = _Attempt(inputs)
        try:
            result = _try_once(attempt, compose)
        except _LoopTooLong as overrun:
            _shorten(inputs, overrun, compose)  # needs maxTokens
            continue
        if attempt.missing:
            raise _missing_values(attempt)
        return result, [*attempt.truncated, *inputs.short_lists.values()], attempt.escaped


def _fixed_start(parts: list[str], length: int, ends_at: str, trim: bool) -> str | None:
    """The start of a section that is the same for all values. None if a value can take the section away."""
    if ends_at == "when":
        return None
    if not trim:
        return "".join(parts[:length])
    return _trimmed([*parts[:length], ""] if ends_at == "gap" else parts[:length])


def _write_sections(attempt: _Attempt) -> tuple[str, str]:
    agent = attempt.inputs.prompt.data
    separator: str = agent["separator"]
    texts: list[str] = []
    before_values = before_break = titled = None
    for section in agent["sections"]:
        trim = section.get("trim", False)
        is_on = attempt.write(section, "text")
        if not section.get("sharesTitle"):
            titled = None
        if is_on and titled is None and "title" in section:
            titled = section
        fixed = (0, "when") if titled else attempt.fixed
        if fixed and before_values is None:
            start = _fixed_start(attempt.parts, *fixed, trim)
            before_values = separator.join(texts if start is None else [*texts, start])
        text = _trimmed(attempt.parts) if trim else "".join(attempt.parts)
        if is_on and text is not None and not titled:
            texts.append(text)
        elif titled and text and text.strip(_BLANK):
            attempt.write(titled, "title")
            texts.append("".join(attempt.parts) + text)
            titled = None
        if section.get("cacheBreak"):
            before_break = separator.join(texts)
    whole = separator.join(texts) + agent["ending"] if texts else ""
    return whole, before_break if before_break is not None else whole if before_values is None else before_values


def _write_prompt(attempt: _Attempt) -> tuple[str, str, list[RenderedTool], list[RenderedReminder], list[Message]]:
    agent = attempt.inputs.prompt.data
    text, fixed_prefix = _write_sections(attempt)
    messages: list[Message] = []
    for message in agent.get("messages", []):
        # Providers refuse a blank message. A value never counts as blank, so none can take a message away.
        if (content := attempt.text_if_on(message, "text")) is not None and not all(map(_is_blank, attempt.parts)):
            messages.append({"role": message["role"], "content": content})
    tools, reminders = [], []
    for tool in agent["tools"]:
        if (description := attempt.text_if_on(tool, "description")) is not None:
            tools.append(_make(RenderedTool, tool["name"], description, tool["schema"]))
    for reminder in agent["reminders"]:
        if (words := attempt.text_if_on(reminder, "text")) is not None:
            reminders.append(_make(RenderedReminder, reminder["name"], words, reminder.get("trigger")))
    return text, fixed_prefix, tools, reminders, messages


def _render(inputs: _Inputs) -> RenderedPrompt:
    texts, truncated, escaped = _fill(inputs, _write_prompt)
    result: RenderedPrompt = _make(RenderedPrompt, *texts, truncated, escaped, inputs.prompt.data["name"], inputs.prompt.hash)
    return result


def _render_template(inputs: _Inputs, name: str) -> RenderedTemplate:
    templates = {template["name"]: template for template in inputs.prompt.data.get("templates", [])}
    if name not in templates:
        raise ValueError(f'There is no template named "{name}". Available: {", ".join(templates) or "none"}.')
    text, truncated, escaped = _fill(inputs, lambda attempt: attempt.text_if_on(templates[name], "text"))
    if text is None:
        raise ValueError(f'Template "{name}" is off for these flags and values.')
    result: RenderedTemplate = _make(RenderedTemplate, text, truncated, escaped, inputs.prompt.data["name"], inputs.prompt.hash)
    return result
