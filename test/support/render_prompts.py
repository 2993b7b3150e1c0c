"""Renders many cases with generated prompt.py files, and gives the results in the JavaScript runtime's spelling."""

import dataclasses
import json
import sys

COUNTERS = {None: None, "words": lambda text: text.count(" ") + text.count("\n")}
NAMES = {"fixed_prefix": "fixedPrefix", "max_tokens": "maxTokens"}


def as_in_javascript(fields):
    return {NAMES.get(name, name): value for name, value in fields if value is not None}


def render(module, case):
    arguments = case.get("values"), case.get("flags")
    count_tokens = COUNTERS[case.get("counter")]
    try:
        if "template" in case:
            result = module["render_template"](case["template"], *arguments, count_tokens=count_tokens)
        else:
            result = module["render"](*arguments, count_tokens=count_tokens)
    except (TypeError, ValueError) as error:
        return {"error": str(error)}
    return dataclasses.asdict(result, dict_factory=as_in_javascript)


def run(job):
    module = {"__name__": "prompt"}
    exec(job["source"].encode(), module)
    return [render(module, case) for case in job["cases"]]


json.dump([run(job) for job in json.load(sys.stdin.buffer)], sys.stdout)
