"""From the steps that a designer writes to the records that the kernel plays."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sim.core.errors import InputError
from sim.core.kernels.records import pack
from sim.core.language import later
from sim.games.warzone.ids import MAX_HAZARDS, Penalty
from sim.games.warzone.keys import hazard_script as script
from sim.games.warzone.keys.hazard_script import END, Choose, Code, Lasting, Trait, When
from sim.games.warzone.keys.hazard_steps import HOLDS, SOURCES, Step, Words
from sim.games.warzone.keys.hazard_words import CONDITIONS, LASTING, PENALTY, TESTS, Die, Word

MOST_TIMES = 20  # of a step that goes on until something happens

_ALL_WOUNDS = 1000
_CHOICES = {
    "all": Choose.ALL,
    "leader": Choose.LEADER,
    "farthest": Choose.FARTHEST,
    "some_farthest": Choose.FARTHEST,
    "random": Choose.RANDOM,
    "prey": Choose.PREY,
    "around_leader": Choose.AROUND_LEADER,
    "around_farthest": Choose.AROUND_FARTHEST,
    "around_marker": Choose.AROUND_MARKER,
    "around_far_marker": Choose.AROUND_MARKER,
}
_TRAITS = {
    "wounded": Trait.WOUNDED,
    "prone": Trait.PRONE,
    "flying": Trait.FLYING,
    "conscious": Trait.CONSCIOUS,
    "stuck": Trait.STUCK_IN,
    "in_zone": Trait.IN_ZONE_OF,
    "size": Trait.SIZE_UP_TO,
    "weak": Trait.STRENGTH_UNDER,
}
_HOLDS = dict(zip(HOLDS, (Code.STICK, Code.STUN, Code.BURY), strict=True))
_AMOUNTS = {"fire": Code.FIRE, "lose": Code.LOSE_ACTIONS, "leeches": Code.LEECHES}
_WHEN = {"turn_end": When.TURN_END, "each_turn_end": When.TURN_END, "next_turn": When.NEXT_TURN}
_FOR_A_TURN = ("lose", "sight", "unconscious", PENALTY)

Values = dict[str, Any]


@lru_cache(maxsize=256)
def pack_scripts(
    hazards: tuple[tuple[int, tuple[Step, ...]], ...], build: tuple[int, int] | None
) -> Any:
    """Each hazard comes with its number.

    `build` is the TAI and FOR of every fighter, if they are all alike. Conditions on those are then
    settled here, once.
    """
    pool = _Pool(build)
    first, end = [0] * MAX_HAZARDS, [0] * MAX_HAZARDS
    for number, steps in hazards:
        if steps:
            first[number] = len(pool.steps)
            _Hazard(pool, number, steps).write()
            end[number] = len(pool.steps)
    ops = [dict(zip(_Pool.OP, op, strict=True)) for op in pool.ops]
    tables = [chain for faces in pool.tables for chain in faces]
    lists = {name: getattr(pool, name) for name in ("waiting", "steps", "snares", "zones")}
    return pack(script.Scripts, first=first, end=end, ops=ops, tables=tables, **lists)


def _add(items: list[Any], item: Any, most: int) -> int:
    if len(items) == most:
        raise _too_long()
    items.append(item)
    return len(items) - 1


def _too_long() -> InputError:
    return InputError(
        later(
            "the hazards of one table can hold {steps} steps, {waiting} of them delayed and "
            "{tables} with a table, and {ops} tests and effects; use fewer, or shorter ones.",
            tables=script.MAX_TABLES,
            steps=script.MAX_STEPS,
            waiting=script.MAX_WAITING,
            ops=script.MAX_OPS,
        )
    )


class _Pool:
    """What all the hazards share. Chains are written from their end, so each op knows its next."""

    OP = ("code", "next", "which", "amount", "otherwise", "pas")

    def __init__(self, build: tuple[int, int] | None) -> None:
        self.build = build
        self.codes: dict[int, tuple[Any, ...]] = {}
        self.ops: dict[tuple[Any, ...], int] = {(Code.IF, END, 0, 0, END, 0.0): END}
        self.steps: list[Values] = []
        self.snares: list[Values] = []
        self.zones: list[Values] = []
        self.tables: list[list[int]] = []
        self.waiting: list[int] = []

    def op(
        self,
        code: Code,
        then: int,
        which: int = 0,
        amount: int = 0,
        otherwise: int = END,
        pas: float = 0.0,
    ) -> int:
        if code == Code.IF and self.build and which <= Trait.STRENGTH_UNDER:
            size, strength = self.build
            if size <= amount if which == Trait.SIZE_UP_TO else strength < amount:
                return then
            if otherwise != END:
                return otherwise
        bits = int(code)
        if code in (Code.SWEEP, Code.CARRY) and self.codes.get(then, (0,))[0] == Code.KNOCK_DOWN:
            bits, then = code | Code.KNOCK_DOWN, self.codes[then][1]  # they mostly come together
        op = bits, then, which, amount, otherwise, pas
        at = self.ops.setdefault(op, len(self.ops))
        self.codes[at] = op
        if at == script.MAX_OPS:
            raise _too_long()
        return at

    def slot(self) -> int:
        return _add(self.waiting, 0, script.MAX_WAITING)

    def step(self, values: Values) -> None:
        at, body, conditions = values["chain"], values.pop("body", values["chain"]), 0
        while at != body and self.codes[at][0] == Code.IF:
            at, conditions = self.codes[at][1], conditions + 1
        values = {"times": 1, "conditions": conditions} | values
        number = _add(self.steps, values, script.MAX_STEPS)
        if "slot" in values:
            self.waiting[values["slot"]] = number


def _rolled(word: Word) -> Values:
    number = word.numbers[0]
    return (
        {"die": number.sides, "per": number.per}
        if isinstance(number, Die)
        else {"per": int(number)}
    )


class _Hazard:
    """One hazard's steps, each known by its place.

    A step on those who `failed` is *joined* to the chain of that test if it can be, and is then
    played fighter by fighter. If it needs the whole unit, or comes later, its fighters *owe* it.
    """

    def __init__(self, pool: _Pool, number: int, steps: Sequence[Step]) -> None:
        self.pool, self.number, self.steps = pool, number, steps
        self.source: dict[int, int] = {}
        self.joined: set[int] = set()
        self.moment: list[When] = []  # at which each is played, in the end
        self.slots: dict[int, int] = {}
        self.morale_slots: dict[int, int] = {}
        self.snares: dict[int, int] = {}
        self.bodies: dict[tuple[int, int], int] = {}
        self.put_off: list[Values] = []
        for n in range(len(steps)):
            self._place(n)

    def _place(self, n: int) -> None:
        step = self.steps[n]
        moment = _WHEN.get(step.when, When.NOW)
        if step.choice.id_ in SOURCES:
            tested = (k for k in range(n - 1, -1, -1) if self.steps[k].words("test"))
            source = self.source[n] = n - 1 if step.choice.id_ == "same" else next(tested)
            moment = moment or self.moment[source]
            waits = moment != self.moment[source] or step.when == "each_turn_end"
            next_in_line = self.joined >= set(range(source + 1, n))
            if next_in_line and not (waits or self._needs_the_unit(n) or self._repeats(source)):
                self.joined.add(n)
        self.moment.append(moment)
        at_once = n not in self.source and step.when == "now"
        by_the_zone = step.of_the_zone and not self._needs_the_unit(n)
        if not (at_once or by_the_zone or n in self.joined):
            self.slots[n] = self.pool.slot()
        if step.tests_morale and self._chooses_before_morale(n):
            self.morale_slots[n] = self.pool.slot()
        if step.effects(*HOLDS):
            self.snares[n] = _add(self.pool.snares, self._snare(step), script.MAX_STEPS)

    def _times(self, n: int) -> int:
        times = self.steps[n].find("times", "times")
        return times.amount if times else MOST_TIMES if self.steps[n].words("until") else 1

    def _retries(self, n: int) -> bool:
        """Whether each fighter takes the test again by itself, until it passes."""
        step = self.steps[n]
        alone = [word.id_ for word in step.words("until")] == ["passed"] and not step.tests_morale
        return alone and step.when != "each_turn_end" and self._times(n) > 0

    def _repeats(self, n: int) -> bool:
        once = self._times(n) == 1 or self.steps[n].when == "each_turn_end"
        return not (once or self._retries(n))

    def _needs_the_unit(self, n: int) -> bool:
        step = self.steps[n]
        return step.tests_morale or bool(step.effects("swept")) or self._repeats(n)

    def _chooses_before_morale(self, n: int) -> bool:
        """A unit tests only if the step finds someone, and after what it does to them."""
        step = self.steps[n]
        narrowed = step.among("who", [*CONDITIONS, "anyone"]) or step.choice.id_.startswith(
            "around"
        )
        return bool(narrowed or step.words("effect") or step.table)

    def _snare(self, step: Step) -> Values:
        given = {word.id_: word.pas if word.numbers else 1 for word in step.words("rescue")}
        return {
            "hazard": self.number,
            "reach": given.get("reach", 0.0),
            "drag": given.get("drag", 0.5),
            "actions": int(given.get("actions", 1)),
            "climb": int(given.get("climb", 0)),
            "search": int(given.get("search", 5)),
            "spends_turn": "spends_turn" in given,
        }

    # Chains

    def _effects(self, n: int, words: Words, then: int) -> int:
        for word in reversed(words):
            faints = word.id_ == PENALTY and word.amount == Penalty.FAINTING
            lapses = word.id_ in _FOR_A_TURN and not faints
            if lapses and self.moment[n] == When.TURN_END:
                then = self._for_next_turn(self._effect(n, word, END), then)
            else:
                then = self._effect(n, word, then)
        return then

    def _for_next_turn(self, chain: int, then: int) -> int:
        """What lasts a turn, and comes at a turn's end, is for the next."""
        step = next((own for own in self.put_off if own["chain"] == chain), None)
        if not step:
            step = self._owing(self.pool.slot(), When.NEXT_TURN) | {"chain": chain}
            self.put_off.append(step)
        return self.pool.op(Code.OWE, then, step["slot"])

    def _effect(self, n: int, word: Word, then: int) -> int:
        op, id_ = self.pool.op, word.id_
        if id_ in ("wound", "wounds", "grave_wound", "killed"):
            count = _ALL_WOUNDS if id_ == "killed" else word.amount if word.numbers else 1
            return op(Code.WOUND, then, id_.startswith("wound"), count)
        if id_ == "damage":
            return op(Code.ARMOUR, then, 0, word.amount, op(Code.WOUND, then, True, 1))
        if id_ in _AMOUNTS:
            return op(_AMOUNTS[id_], then, 0, word.amount)
        if id_ in _HOLDS:
            for later_step in filter(self._takes_the_stuck, self.slots) if id_ == "stuck" else ():
                then = self._owe(later_step, then)
            return op(_HOLDS[id_], then, self.snares[n])
        if id_ == "sight":
            return op(Code.SIGHT, then, isinstance(word.numbers[0], Die), word.amount)
        if id_ == "carried":
            return op(Code.CARRY, then, pas=word.pas)
        if id_ == PENALTY:
            return op(Code.PENALTY, then, word.amount, int(word.numbers[1]))  # type: ignore[arg-type]
        return op(Code.SWEEP if id_ == "swept" else Code.KNOCK_DOWN, then)

    def _takes_the_stuck(self, n: int) -> bool:
        """Whether it is played each turn on all whom the hazard holds, whenever it caught them."""
        step = self.steps[n]
        everyone = step.choice.id_ == "all" and not step.of_the_zone
        return everyone and step.when == "each_turn_end" and bool(step.find("who", "stuck"))

    def _owe(self, n: int, then: int) -> int:
        turns = self.steps[n].find("times", "times")
        return self.pool.op(Code.OWE, then, self.slots[n], turns.amount if turns else 0)

    def _if_fit(self, n: int, chain: int, otherwise: int) -> int:
        for word in reversed(self.steps[n].among("who", CONDITIONS)):
            amount = word.amount if word.numbers else self.number
            chain = self.pool.op(Code.IF, chain, _TRAITS[word.id_], amount, otherwise)
        return chain

    def _followers(self, n: int, outcome: str, then: int) -> int:
        for k in sorted((k for k in self.source if self.source[k] == n), reverse=True):
            if self.steps[k].choice.id_ in (outcome, "same"):
                joined = k in self.joined
                then = self._if_fit(k, self._body(k, then), then) if joined else self._owe(k, then)
        return then

    def _outcome(self, n: int, passed: bool, then: int) -> int:
        step = self.steps[n]
        then = self._followers(n, "passed" if passed else "failed", then)
        if passed and step.when == "each_turn_end" and step.find("until", "passed"):
            then = self.pool.op(Code.SPARE, then, self.slots[n])
        return self._effects(n, step.words("pass" if passed else "fail"), then)

    def _test(self, n: int, then: int) -> int:
        step, op = self.steps[n], self.pool.op
        test, helpless = step.find("test", *TESTS), step.find("test", "helpless")
        if not test:
            return self._followers(n, "same", then)
        if n in self.morale_slots:
            return op(Code.OWE, then, self.morale_slots[n])
        code = Code[test.id_.removesuffix("_at").upper()]
        passed, failed = self._outcome(n, True, then), self._outcome(n, False, then)
        for left in reversed(range(self._times(n) if self._retries(n) else 1)):
            chain = op(code, passed, 0, test.amount if test.numbers else 0, failed)
            if helpless:
                chain = op(Code.IF, failed, Trait.SIZE_UP_TO, helpless.amount, chain)
            if left:
                failed = self._effects(n, step.words("fail"), chain)
        return chain

    def _table(self, n: int, then: int) -> int:
        rows = self.steps[n].table
        faces: list[int] = []
        for highest, words in rows:
            faces += [self._effects(n, words, then)] * (highest - len(faces))
        table = _add(self.pool.tables, faces, script.MAX_TABLES)
        told_by_leeches = all(words and words[0].id_ == "leeches" for _, words in rows)
        return self.pool.op(Code.ROLL, END, table, not told_by_leeches)

    def _aimed(self, n: int, chain: int) -> int:
        """The way in which a fighter is carried is settled once, before its first test."""
        earlier = n in self.joined and self.steps[self.source[n]].effects("carried")
        aims = self.steps[n].effects("carried") and not earlier
        return self.pool.op(Code.AIM, chain) if aims else chain

    def _body(self, n: int, then: int) -> int:
        if (n, then) not in self.bodies:
            chain = self._test(n, then)
            chain = self._table(n, chain) if self.steps[n].table else chain
            chain = self._effects(n, self.steps[n].words("effect"), chain)
            self.bodies[n, then] = self._aimed(n, chain)
        return self.bodies[n, then]

    # Steps

    def write(self) -> None:
        chains = {n: self._write(n) for n in range(len(self.steps)) if n not in self.joined}
        for values in self.put_off:
            self.pool.step(values)
        for n, snare in self.snares.items():
            if self.steps[n].find("rescue", "risky"):
                self.pool.snares[snare]["risk"] = chains[max(k for k in chains if k <= n)]

    def _owing(self, slot: int, when: When) -> Values:
        return {"hazard": self.number, "choose": Choose.OWING, "slot": slot, "when": when}

    def _choosing(self, n: int) -> Values:
        step, word = self.steps[n], self.steps[n].choice
        choose, anyone = _CHOICES[word.id_], step.find("who", "anyone", "in_zone")
        values = {"hazard": self.number, "choose": choose, "anyone": bool(anyone)}
        if choose > Choose.AROUND_MARKER:
            return values | {"count": _rolled(word) if word.numbers else {"per": 1}}
        radius, beyond = (*(word.numbers or [script.ANYWHERE]), 0.0)[:2]
        zone = (
            1 + _add(self.pool.zones, self._zone(step), script.MAX_ZONES)
            if step.words("zone")
            else 0
        )
        return values | {"radius": radius, "beyond": beyond, "zone": zone}

    def _write(self, n: int) -> int:
        """Gives the chain that its fighters go through."""
        step, each_turn = self.steps[n], self.steps[n].when == "each_turn_end"
        if step.of_the_zone and n not in self.slots:
            return self._body(n, END)
        if step.of_the_zone:
            values = self._owing(self.slots[n], When.NOW)
        elif each_turn or n in self.source:
            if n not in self.source and not self._takes_the_stuck(n):
                owe = self._owe(n, END)
                self.pool.step(
                    self._choosing(n) | {"chain": self._if_fit(n, owe, END), "body": owe}
                )
            waits = each_turn or self.moment[n] != self.moment[self.source[n]]
            values = self._owing(self.slots[n], self.moment[n] if waits else When.NOW)
            values["each_turn"] = each_turn
        else:
            values = self._choosing(n) | {"when": self.moment[n]}
            values |= {"slot": self.slots[n]} if n in self.slots else {}
        if swept := step.effects("swept"):
            values["sweep"] = _rolled(swept[0])
        values["until_a_kill"] = bool(step.find("until", "kill"))
        repeats = {"times": self._times(n) if self._repeats(n) else 1}
        if step.tests_morale and n not in self.morale_slots:
            values |= repeats | self._morale(n)
        else:
            over = self.pool.op(Code.SPARE, END, self.slots[n]) if values.get("each_turn") else END
            values["chain"] = self._if_fit(n, self._body(n, END), over)
            values["body"] = self._body(n, END)
            values |= {} if step.tests_morale else repeats
        plain = values["choose"] <= Choose.AROUND_MARKER and n not in self.slots
        values["plain"] = plain and not (
            step.tests_morale or self._repeats(n) or step.words("until")
        )
        self.pool.step(values)
        if n in self.morale_slots:
            shared = {key: values[key] for key in ("sweep", "until_a_kill") if key in values}
            owing = self._owing(self.morale_slots[n], When.NOW)
            self.pool.step(owing | shared | repeats | self._morale(n))
        chain: int = values["chain"]
        return chain

    def _morale(self, n: int) -> Values:
        step = self.steps[n]
        modifier, fear = step.find("test", "morale_at"), step.find("test", "fear")
        return {
            "morale": True,
            "modifier": modifier.amount if modifier else 0,
            "fear": fear.amount if fear else 0,
            "until_passed": bool(step.find("until", "passed")),
            "chain": self._aimed(n, self._outcome(n, False, END)),
            "if_steady": self._aimed(n, self._outcome(n, True, END)),
        }

    def _zone(self, step: Step) -> Values:
        given = {word.id_: word.pas if word.numbers else 1 for word in step.words("zone")}
        lasts = next((id_ for id_ in given if id_ in LASTING), "turn")
        chains = dict.fromkeys(("each_turn_end", "each_action"), END)
        for n, own in reversed(list(enumerate(self.steps))):
            if own.of_the_zone:
                then = chains[own.when]
                chain = self._owe(n, then) if n in self.slots else self._body(n, then)
                chains[own.when] = self._if_fit(n, chain, then)
        return {
            "hazard": self.number,
            "lasts": Lasting.TURNS if lasts.startswith("turn") else Lasting[lasts.upper()],
            "turns": int(given.get("turns", 1)),
            "sight": given.get("sight", script.ANYWHERE),
            "drift": given.get("drifts", 0.0),
            **{trait: trait in given for trait in ("blocks", "drifts", "gas", "clears_gas")},
            "at_turn_end": chains["each_turn_end"],
            "at_action": chains["each_action"],
            "hinders": any(chains.values()) or lasts == "until_empty",
        }
