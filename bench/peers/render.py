"""Times prompt.py and Jinja2 on the working folder's template, in microseconds of CPU time for one call."""

import json
import runpy
import statistics
import sys
import time
import timeit

from jinja2 import Environment, FileSystemLoader

job = json.load(sys.stdin)
render = runpy.run_path("dist/a/prompt.py")["render"]
template = Environment(loader=FileSystemLoader(".")).get_template("a.j2")
calls = [lambda: render(job["values"]).text, lambda: template.render(job["values"])]
rounds = [[timeit.timeit(call, timer=time.process_time, number=500) / 500 * 1e6 for call in calls] for _ in range(job["rounds"])]
json.dump({"texts": [call() for call in calls], "times": [statistics.median(each) for each in zip(*rounds)]}, sys.stdout)
