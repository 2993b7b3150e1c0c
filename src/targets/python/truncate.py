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
