"""Usage: sweep.py [--all] [--sample N] [SCENARIO...]. Speaks TAP.

Runs install, upgrade, import, rollback and uninstall of the tiny recipe once for each file-system
call that they make, with strace putting a fault at that call. docs/testing.md says which calls get which.
--sample tries only N points for each scenario and fault. $SEED chooses them.
"""
import argparse
import collections
import concurrent.futures
import functools
import os
import random
import re
import signal
import sys

import calls
from sandbox import SCENARIOS, Sandbox

CAUSES = {"ENOSPC": "No space left on device", "EIO": "Input/output error", "INT": "interrupted"}
LEAST_POINTS = 125  # in a scenario
SEED = int(os.environ.get("SEED", "1"))


def faults_for(call, box):
    in_store = call.touches(box.store.parent, box.vendors)
    if call.changes and call.touches(box.dir):
        return ["KILL", "ENOSPC", "EIO"] + ["INT"] * (in_store or starts_step(call))
    # A kill before a read leaves what a kill before the next change does.
    return ["EIO"] * in_store


def starts_step(call):
    return call.name == "write" and '"\\n=== ' in call.line and "=== done" not in call.line


def without_repeats(made, box):
    """Leaves out the log's other lines, a second look at a file, and the build of an upgrade."""
    looked = set()
    building = False
    for call in made:
        if starts_step(call):
            building = box.scenario == "upgrade" and not re.search("Register|Tidy", call.line)
        in_store = call.touches(box.store.parent, box.vendors)
        look = (call.name, *call.paths)
        logs = call.name == "write" and call.paths[0].endswith(".log") and not starts_step(call)
        if not (logs or look in looked or (building and not in_store)):
            yield call
        if not call.changes:
            looked.add(look)


def problem_at(box, call, fault, before, after):
    """What is wrong after this fault, or None."""
    box.restore()
    result, trace = box.run_traced(call.injection(fault))
    if not re.search(r"\(INJECTED\)|killed by SIGKILL|--- SIGINT", trace):
        return "the fault was never reached"
    seen = box.seen()
    if seen not in (before.seen, after.seen):
        return f"programs see {seen}"
    if box.strays(wait=fault == "KILL"):
        return "a child is left running"
    if result.returncode == 0:
        if seen != after.seen:
            return "it claims success, and has not changed what programs see"
        if box.scenario == "rollback":  # another one would go further back
            return None
    elif fault == "KILL":
        if result.returncode != -signal.SIGKILL:
            return f"it exited with {result.returncode}"
    elif result.returncode < 0 or CAUSES[fault] not in result.stderr:
        return f"status {result.returncode} does not name the cause: {result.stderr}"
    again = box.run()
    if again.returncode != 0:
        return f"the same command then fails: {again.stderr}"
    end = box.state()
    if end != after:
        return f"it ends with {end.seen}, and these differ: {sorted(end.files ^ after.files)}"
    return None


def sample_of(points, size):
    chooser = random.Random(SEED)
    chosen = []
    for fault in sorted({fault for _, fault in points}):
        alike = [point for point in points if point[1] == fault]
        chosen += chooser.sample(alike, min(size, len(alike)))
    return chosen


def sweep(scenario, shares, options, share):
    """Tries one share of the points. Returns how many of each fault, and the problems."""
    with Sandbox(scenario) as box:
        before = box.state()
        result, trace = box.run_traced([])
        after = box.state()
        assert result.returncode == 0 and after.seen != before.seen, result.stderr
        made = calls.parse(trace)
        problems = calls.unsynced_renames(made) if share == 0 else []
        made = made if options.all else without_repeats(made, box)
        points = [(call, fault) for call in made for fault in faults_for(call, box)]
        if len(points) < LEAST_POINTS:
            problems.append(f"only {len(points)} points were found")
        points = (sample_of(points, options.sample) if options.sample else points)[share::shares]
        for call, fault in points:
            problem = problem_at(box, call, fault, before, after)
            if problem:
                problems.append(f"{fault} at {call.line}: {problem}")
        return collections.Counter(fault for _, fault in points), problems


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--sample", type=int)
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    options = parser.parse_args()
    # Each share sets up a machine of its own, which a sample is too small to pay for.
    shares = 1 if options.sample else len(os.sched_getaffinity(0)) + 1
    print(f"1..{len(options.scenarios)}", flush=True)
    total = 0
    failed = False
    with concurrent.futures.ProcessPoolExecutor(shares) as pool:
        for number, scenario in enumerate(options.scenarios, 1):
            one_share = functools.partial(sweep, scenario, shares, options)
            parts = list(pool.map(one_share, range(shares)))
            counts = sum((part[0] for part in parts), collections.Counter())
            problems = [problem for part in parts for problem in part[1]]
            total += sum(counts.values())
            failed = failed or bool(problems)
            print(f"{'not ' * bool(problems)}ok {number} {scenario}")
            for line in [f"{scenario}: {dict(sorted(counts.items()))}"] + problems:
                print("#", line.strip().replace("\n", "\n#   "), flush=True)
    print(f"# {total} fault points" + f", with SEED={SEED}" * bool(options.sample))
    return failed


if __name__ == "__main__":
    sys.exit(main())
