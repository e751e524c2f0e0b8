"""Every figure that has a ceiling, and no other."""

from benchmarks import (
    against_release,
    compiling,
    experts,
    growth,
    reports,
    survival,
    threads,
    verdicts,
)


def rows():
    yield from survival.against_c()
    yield from against_release.rows()
    yield from experts.rows()
    yield from verdicts.set_up_rows()
    yield threads.small_cells(4000)
    yield from growth.rows()
    yield from compiling.rows()
    yield from reports.rows()
