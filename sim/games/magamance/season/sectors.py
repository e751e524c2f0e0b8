"""A sector's 13 territories, as bits: the HQ, four secondaries, then eight tertiaries."""

TERRITORIES = 13
WHOLE = (1 << TERRITORIES) - 1
HQ = 1
SECONDARIES = 0b11110
TERTIARIES = WHOLE ^ HQ ^ SECONDARIES
BITS = 16  # for one sector, so that a word holds four

NAMES = ["HQ", *(f"S{n}" for n in range(4)), *(f"T{n}" for n in range(8))]


def _borders() -> list[tuple[int, int]]:
    """A stand-in for the rulebook's missing map."""
    found = [(5 + n, 5 + (n + 1) % 8) for n in range(8)]
    for n in range(4):
        found += [(1 + n, other) for other in (0, 1 + (n + 1) % 4, 5 + 2 * n, 6 + 2 * n)]
    return found


def neighbours() -> list[int]:
    """For every set of territories, those that touch it."""
    table = [0]
    for territory in range(TERRITORIES):
        touching = sum(1 << (a + b - territory) for a, b in _borders() if territory in (a, b))
        table += [others | touching for others in table]
    return table
