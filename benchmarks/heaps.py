"""Times octal games against ogsolve, as whole processes, and checks that the values agree."""

import argparse
import json
import re
import resource
import subprocess
import time
from statistics import geometric_mean

# The code, the last heap, and the methods of ogsolve to try; the fastest counts.
CASES = [
    ("0.6", 1_000_000, ["rc2"]),
    ("0.007", 100_000, ["naive"]),
    ("0.16", 510_000, ["rcs"]),
    ("0.354", 8_000_000, ["rcs"]),
    ("0.104", 10_000_000, ["rc2"]),
    ("0.161", 2_000_000, ["rcs"]),
]
ALL_METHODS = ["naive", "rc", "rcs", "rc2", "rc2s"]

# The naive method is quadratic, and is not tried past this heap.
NAIVE_LIMIT = 300_000


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], runs: int, by_processor: bool) -> tuple[float, str]:
    """The least time of some runs, and the output."""
    clock = processor_time if by_processor else time.perf_counter
    times, output = [], ""
    for _ in range(runs):
        began = clock()
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        times.append(clock() - began)
    return min(times), output


def read_case(text: str) -> tuple[str, int, list[str]]:
    code, last = text.split(":")
    return code, int(last), ALL_METHODS[int(last) > NAIVE_LIMIT :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grundy", help="the program to time")
    parser.add_argument("ogsolve", help="the peer: cargo install ogsolve")
    parser.add_argument("--cases", type=read_case, nargs="+", default=CASES, metavar="CODE:LAST")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="take processor time, for a busy machine")
    args = parser.parse_args()
    columns = "".join(f" {threads} thread{'s' * (threads > 1)} | Speed-up |" for threads in args.threads)
    print(f"| Code | Last heap | ogsolve |{columns}")
    print("|---|--:|--:|" + "--:|--:|" * len(args.threads))
    ratios: dict[int, list[float]] = {threads: [] for threads in args.threads}
    for code, last, methods in args.cases:
        (theirs, output), method = min(
            (measure([args.ogsolve, code, "-n", str(last), "-m", method], args.runs, args.cpu), method)
            for method in methods
        )
        row = f"| {code} | {last:,} | {theirs:.2f} s (`{method}`) |"
        for threads in args.threads:
            command = [args.grundy, "solve", code, str(last), "--method", "search", "--json", f"--threads={threads}"]
            ours, answer = measure(command, args.runs, args.cpu)
            if json.loads(answer)["grundy"] != int(re.findall(r"nimber of \d+: (\d+)", output)[0]):
                raise SystemExit(f"the programs disagree on {code} at {last}")
            ratios[threads].append(theirs / ours)
            row += f" {ours:.3f} s | {theirs / ours:.1f}× |"
        print(row, flush=True)
    print("| Geometric mean | | |" + "".join(f" | {geometric_mean(found):.1f}× |" for found in ratios.values()))


if __name__ == "__main__":
    main()
