def _filled(**fields: Any) -> dict[str, Any]:
    """Some providers refuse a field that is empty."""
    return {name: value for name, value in fields.items() if value or name in ("messages", "input")}


def _system(prompt: RenderedPrompt) -> str:
    return prompt.text if prompt.text.strip() else ""


def _functions(prompt: RenderedPrompt, schema_key: str) -> list[dict[str, Any]]:
    return [
        {"name": tool.name, "description": tool.description, schema_key: {"properties": {}, **tool.schema, "type": "object"}}
        for tool in prompt.tools
    ]


def anthropic_request(prompt: RenderedPrompt, ttl: Literal["5m", "1h"] | None = None) -> dict[str, Any]:
    """The arguments for `messages.create`, with a cache breakpoint after the fixed prefix."""
    prefix, rest = prompt.fixed_prefix, prompt.text[len(prompt.fixed_prefix) :]
    # The API refuses a blank block, so blank text joins its neighbour.
    texts = [prefix, rest] if prefix.strip() and rest.strip() else [prompt.text] if _system(prompt) else []
    system: list[dict[str, Any]] = [{"type": "text", "text": text} for text in texts]
    if prefix.strip():
        system[0]["cache_control"] = _filled(type="ephemeral", ttl=ttl)
    messages = [message.copy() for message in prompt.messages]
    # The API refuses a prefill that ends in white space.
    if messages and messages[-1]["role"] == "assistant":
        messages[-1]["content"] = messages[-1]["content"].rstrip()
    return _filled(system=system, messages=messages, tools=_functions(prompt, "input_schema"))


def openai_chat_request(prompt: RenderedPrompt) -> dict[str, Any]:
    """The arguments for `chat.completions.create`."""
    system = [{"role": "system", "content": prompt.text}] if _system(prompt) else []
    tools = [{"type": "function", "function": function} for function in _functions(prompt, "parameters")]
    return _filled(messages=[*system, *prompt.messages], tools=tools)


def openai_responses_request(prompt: RenderedPrompt) -> dict[str, Any]:
    """The arguments for `responses.create`."""
    tools = [{"type": "function", **function, "strict": False} for function in _functions(prompt, "parameters")]
    return _filled(instructions=_system(prompt), input=[*prompt.messages], tools=tools)


def gemini_request(prompt: RenderedPrompt) -> dict[str, Any]:
    """The arguments for `models.generate_content` of google-genai."""
    roles = {"user": "user", "assistant": "model"}
    contents = [{"role": roles[message["role"]], "parts": [{"text": message["content"]}]} for message in prompt.messages]
    functions = _functions(prompt, "parameters_json_schema")
    config = _filled(system_instruction=_system(prompt), tools=functions and [{"function_declarations": functions}])
    return {"contents": contents, "config": config}
