"""Which rules, rulings and stand-ins move a metric most, and which conclusions survive them?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.analysis.measures import Figure, Term, change, lead, sign, wins
from sim.analysis.nudges import Nudge, is_ruling, nudges, under
from sim.analysis.samples import Roller, Sample, against_first, z_for
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.sweep import Cell
from sim.core.kernels.batch import seed_key
from sim.core.running.intervals import Estimate

_SHARING = 12  # nudges that are set against one playing of the usual rules
_SCREEN_SHARE = 10  # a nudge that changed no trial in this share of them is played no further
_FEWEST, _MOST = 100, 1_000_000
_LEADING = 3  # effects that are checked again under every reading

# What a conclusion is about: another side's wins, a later cell of the sweep, or a nudge.
Claim = str | Cell | Nudge


class Effect(NamedTuple):
    nudge: Nudge
    change: Estimate  # widened for the number of nudges
    trials: int

    @property
    def sign(self) -> int:
        return sign(self.change.low, self.change.high)


class Conclusion(NamedTuple):
    """The direction of a difference, on fresh dice, under each other reading of the rules."""

    about: Claim
    change: Estimate
    trials: int
    against: list[Nudge]  # readings that surely point another way
    unsure: list[Nudge]  # readings under which it can no longer be detected

    @property
    def sign(self) -> int:
        return sign(self.change.low, self.change.high)


class Sensitive(NamedTuple):
    cells: Sequence[Cell]
    metric: Metric
    usual: Estimate
    usual_trials: int
    effects: list[Effect]  # the largest first
    readings: list[tuple[Nudge, Estimate]]  # the metric under each, on fresh dice
    conclusions: list[Conclusion]
    unread: list[str]
    rolled: int
    warnings: list[str]


def sensitivity(
    cells: Sequence[Cell], metric: Metric, tried: Sequence[Nudge], unread: list[str], roller: Roller
) -> Sensitive:
    """Effects are those in the first cell. Later cells are set against it under every reading."""
    effects, warnings = _effects(cells[0].experiment, metric.name, tried, roller)
    claims: list[Claim] = [
        *_rivals(cells[0].experiment, metric.name),
        *cells[1:],
        *_leading(effects),
    ]
    key = seed_key(roller.plan.seed, "readings")
    usual = _sample(cells, metric.name, claims, None, key)
    assert usual is not None
    others = [
        (reading, sample)
        for reading in _readings(cells)
        if (sample := _sample(cells, metric.name, claims, reading, key))
    ]
    samples = [usual, *(sample for _, sample in others)]
    roller.expected = roller.rolled + roller.plan.trials * sum(len(s.variants) for s in samples)
    roller.complete(samples)
    level = Figure(Term(metric.name))
    return Sensitive(
        cells,
        metric,
        usual.estimate(level),
        usual.trials,
        effects,
        [(reading, sample.estimate(level)) for reading, sample in others],
        [_conclusion(claim, number, usual, others) for number, claim in enumerate(claims)],
        unread,
        roller.rolled,
        warnings,
    )


def _effects(
    experiment: Experiment, metric: str, tried: Sequence[Nudge], roller: Roller
) -> tuple[list[Effect], list[str]]:
    allowed = [
        (nudge, variant)
        for nudge in tried
        if (variant := nudge.applied(experiment)) and _has(variant, metric)
    ]
    plan, variants = roller.plan, [variant for _, variant in allowed]
    key, z = seed_key(plan.seed), z_for(len(allowed))
    roller.expected = plan.trials * len(allowed)
    placed = against_first(experiment, variants, [metric], key, _SHARING)
    screen = 2_000 if plan.precision else min(max(plan.trials // _SCREEN_SHARE, _FEWEST), _MOST)
    roller.extend([sample for sample, _ in placed], min(screen, plan.trials))

    felt = [n for n, (sample, place) in enumerate(placed) if sample.differs(change(metric, place))]
    if screen < plan.trials:
        roller.expected = roller.rolled + plan.trials * len(felt) * 3 // 2
        again = against_first(experiment, [variants[n] for n in felt], [metric], key, _SHARING)
        roller.complete([sample for sample, _ in again])
        for number, where in zip(felt, again, strict=True):
            placed[number] = where
    effects = [
        Effect(nudge, sample.estimate(change(metric, place), z), sample.trials)
        for (nudge, _), (sample, place) in zip(allowed, placed, strict=True)
    ]
    effects.sort(key=lambda effect: -abs(effect.change.mean))
    return effects, roller.shortfall({placed[number][0] for number in felt})


def _has(experiment: Experiment, metric: str) -> bool:
    return any(known.name == metric for known in experiment.metrics())


def _rivals(experiment: Experiment, metric: str) -> list[str]:
    sides = wins(experiment)
    return [side for side in sides if side != metric] if metric in sides else []


def _leading(effects: Sequence[Effect]) -> list[Nudge]:
    first: dict[str, Nudge] = {}
    for effect in effects:
        if effect.sign and not is_ruling(effect.nudge.key):
            first.setdefault(effect.nudge.key.name, effect.nudge)
    return list(first.values())[:_LEADING]


def _readings(cells: Sequence[Cell]) -> Iterator[Nudge]:
    """One ruling changed at a time."""
    unread = [cell.experiment.unread() for cell in cells]
    for key, value in keys.walk(cells[0].experiment):
        idle = all(under(key.name, groups) for groups in unread)
        if is_ruling(key) and not idle and key.name not in cells[0].swept:
            yield from nudges(key, value)


def _sample(
    cells: Sequence[Cell],
    metric: str,
    claims: Sequence[Claim],
    reading: Nudge | None,
    key: int,
) -> Sample | None:
    """A figure for each claim, in order, then the metric. None if the rules refuse the reading."""
    usual = cells[0].experiment
    variants: list[Experiment | None] = [usual]
    figures = []
    for claim in claims:
        if isinstance(claim, str):
            figures.append(lead(metric, claim))
        else:
            figures.append(change(metric, len(variants)))
            variants.append(claim.experiment if isinstance(claim, Cell) else claim.applied(usual))
    if reading:
        variants = [variant and reading.applied(variant) for variant in variants]
    read = [variant for variant in variants if variant and (not reading or _has(variant, metric))]
    whole = len(read) == len(variants)
    return Sample(read, [*figures, Figure(Term(metric))], key) if whole else None


def _conclusion(
    claim: Claim, number: int, usual: Sample, others: Sequence[tuple[Nudge, Sample]]
) -> Conclusion:
    figure = usual.figures[number]
    found = Conclusion(claim, usual.estimate(figure), usual.trials, [], [])
    for reading, sample in others:
        # To survive, a conclusion must pass every test, which needs no allowance for their number.
        # To be overturned it need fail only one, which does.
        surely = sign(*sample.estimate(figure, z_for(len(others)))[1:])
        if surely and surely != found.sign:
            found.against.append(reading)
        elif found.sign and sign(*sample.estimate(figure)[1:]) != found.sign:
            found.unsure.append(reading)
    return found
