"""Peak memory of a whole process, which must not grow with the number of trials."""

from statistics import median

from benchmarks.harness import python, row

# Linux's ru_maxrss starts from the parent's size, so its own count is read where there is one.
_PEAK = """
import pathlib, re, resource, sys
import sim

sim.run("survival", trials=sys.argv[1], seed=1, threads=1).to_dict()
status = pathlib.Path("/proc/self/status")
if status.exists():
    print(1024 * int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]))
else:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def megabytes(trials):
    return int(python("-c", _PEAK, trials)) / 1e6


def rows():
    megabytes("1")  # compiling takes more memory than any run
    pairs = [(megabytes("1e7"), megabytes("1e10")) for _ in range(2)]
    few, many = (median(peaks) for peaks in zip(*pairs, strict=True))
    yield row(
        "Peak memory, 10^10 survival tests",
        f"{many:.0f} MB",
        [long / short for short, long in pairs],
        "× that of 10^7",
        at_most=1.1,
        notes=f"{few:.0f} MB at 10^7.",
    )
