_MARKER = "[truncated]"
_PIECE = re.compile(
    r" ?([A-Z]?[a-z]+|[A-Z]+(?![a-z]))|[0-9]{1,3}|\n{1,2}| {2,8}| ?([!-/:-@\[-`{-~])\2{0,2}|.", re.DOTALL
)
_COMMON_WORDS = frozenset(
    """the and of for with that this you your are from not have will which should when what use was has can all any but
    its they their been each must only more into const return function import export class self true false null string
    name type value error file data""".split()
)
_NO_WORD = re.compile(r"[A-Z]{2}|[b-df-hj-np-tv-xz]{5}|.{17}|^[^aeiouyAEIOUY]+$")
# The first code point after each range, and the tenths of a token that a character in it costs.
_CHARACTER_COSTS = (
    *((0x80, 10), (0xC0, 20), (0x180, 15), (0x370, 20), (0x700, 10), (0x800, 20), (0x900, 30), (0xE80, 15), (0x2010, 30)),
    *((0x2028, 15), (0x3000, 30), (0x3100, 15), (0x4E00, 30), (0xA000, 15), (0xAC00, 30), (0xD7A4, 15), (0x10000, 30)),
)


def _estimate_tokens(text: str) -> float:
    tenths = in_reach = 0
    for piece in _PIECE.finditer(text):
        word = piece[1]
        if not word:
            code = ord(piece[0][0])
            tenths += 10 if code < 0x80 else next((cost for end, cost in _CHARACTER_COSTS if code < end), 40)
        elif _NO_WORD.search(word):
            tenths += 7 * len(word) + 3
        elif word.lower() in _COMMON_WORDS:
            tenths += 10
            in_reach = 16
        else:
            is_english = in_reach > 0 and word[-1] not in "aiouj"
            tenths += max(10, 2 * len(word)) if is_english else 5 * len(word) + 5
            in_reach -= 1
    return math.ceil(tenths / 10)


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
