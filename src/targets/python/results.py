"""Written by promptc. Edit the sources and build again, since a build replaces this file."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypedDict, TypeVar, overload

CountTokens = Callable[[str], float]
TextFilter = Callable[[str], str]

# To a type checker the results are protocols, so that one function takes the result of any prompt.py.
if not TYPE_CHECKING:
    Protocol = object


@dataclass(frozen=True)
class Truncation(Protocol):
    """A value that was cut to its limit. For a list, `kept` and `dropped` count items."""

    placeholder: str
    tokens: float
    max_tokens: int
    kept: int | None = None
    dropped: int | None = None


@dataclass(frozen=True)
class Escape(Protocol):
    """A value that held a closing tag of the element around it."""

    placeholder: str
    element: str


@dataclass(frozen=True)
class RenderedTool(Protocol):
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class RenderedReminder(Protocol):
    name: str
    text: str
    trigger: dict[str, Any] | None


class Message(TypedDict):
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True)
class RenderedPrompt(Protocol):
    """`text` is the system prompt, and `fixed_prefix` the start of it that is worth caching. `hash` names the unfilled prompt."""

    text: str
    fixed_prefix: str
    tools: list[RenderedTool]
    reminders: list[RenderedReminder]
    messages: list[Message]
    truncated: list[Truncation]
    escaped: list[Escape]
    name: str
    hash: str


@dataclass(frozen=True)
class RenderedTemplate(Protocol):
    text: str
    truncated: list[Truncation]
    escaped: list[Escape]
    name: str
    hash: str


# The rest follows promptc/runtime step by step, so that both give the same text.

_Json = Mapping[str, Any]
_Given = Mapping[str, object] | None
_Result = TypeVar("_Result")


def _make(kind: Any, *fields: Any) -> Any:
    """A type checker would not let a protocol be called."""
    return kind(*fields)
