"""The units that the engine plays: a file's unit may hold a retinue and a transport too."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

from sim.core.errors import InputError, shown
from sim.core.language import later, name
from sim.games.magamance.files import values
from sim.games.magamance.files.drafts import Draft, Entry, Figure, Link, share
from sim.games.magamance.files.models import Model, read_model
from sim.games.magamance.files.weapons import Held
from sim.games.magamance.ids import MAX_POINTS, MAX_UNITS, Fire, Kind, Role
from sim.games.magamance.lists import MAX_UNIT_MODELS


@dataclass(eq=False)
class Squad:
    name: str
    role: Role
    models: list[Model]
    entry: Entry
    joins: "Squad | None" = None
    carries: "Squad | None" = None

    @property
    def kind(self) -> Kind:
        return self.models[-1].profile.type

    @property
    def on_foot(self) -> bool:
        return self.kind < Kind.WALKER

    @property
    def seats(self) -> int:
        alone = len(self.models) == 1 and self.kind == Kind.VEHICLE
        return self.models[0].profile.capacity if alone else 0


def _too_large(draft: Draft, entry: Entry, limit: str) -> InputError:
    return InputError(
        later(
            "{file}: {name} is past the limit of {limit}; mend it.",
            file=draft.path,
            name=shown(entry.name),
            limit=limit,
        )
    )


def _models(draft: Draft, entry: Entry, figures: list[Figure]) -> list[Model]:
    """Leaders first and the rank and file last, since those are the first to fall."""
    if len(figures) > MAX_UNIT_MODELS:
        raise _too_large(draft, entry, later("{most} models in a unit", most=MAX_UNIT_MODELS))
    if any(figure.points < 0 for figure in figures):  # a discount
        total = sum(figure.points for figure in figures)
        for figure in figures:
            figure.points = 0
        share(total, figures)
    if not all(0 <= figure.points <= MAX_POINTS for figure in figures):
        raise _too_large(draft, entry, later("0 to {most:,} points for a model", most=MAX_POINTS))
    models = [read_model(figure, figures, draft.notes) for figure in figures]
    alike, firsts = Counter(models), {model: models.index(model) for model in models}
    return sorted(models, key=lambda model: (not model.character, alike[model], firsts[model]))


class _Army:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.notes = draft, draft.notes
        self.squads: list[Squad] = []
        self.guessed: dict[Role, list[str]] = {}

    def _add(self, entry: Entry, models: list[Model], role: Role) -> Squad:
        first = all(squad.entry is not entry for squad in self.squads)
        wanted = entry.name if first else models[-1].name
        taken = {"none", *(squad.name for squad in self.squads)}
        tried = (wanted if n == 1 else f"{wanted} {n}" for n in count(1))
        self.squads.append(Squad(next(n for n in tried if n not in taken), role, models, entry))
        if len(self.squads) > MAX_UNITS:
            raise _too_large(self.draft, entry, later("{most} units in an army", most=MAX_UNITS))
        return self.squads[-1]

    def _role(self, entry: Entry, models: list[Model]) -> Role:
        if entry.role is not None:
            return entry.role
        role = Role.HEAVY_SUPPORT if models[-1].profile.type >= Kind.MONSTER else Role.TROOPS
        role = Role.HQ if len(models) == 1 and models[0].character else role
        role = Role.TRANSPORT if entry.carries else role
        self.guessed.setdefault(role, []).append(entry.name)
        return role

    def _seat(self, vehicles: list[Figure], seats: int) -> None:
        """A squad's own vehicle is its transport, with room for a character, unless it is told."""
        for vehicle in vehicles:
            line = vehicle.line
            if not line.text("capacity") and not line.has("ws"):
                values.assume(line, "capacity", seats, self.notes)
                vehicle.line = line._replace(cells={**line.cells, "capacity": str(seats)})

    def enlist(self, entry: Entry) -> None:
        role, leader = None, None
        for party in filter(None, entry.parties):
            groups: dict[bool, list[Figure]] = {}
            for figure in party:
                groups.setdefault(figure.line.armoured, []).append(figure)
            if len(groups) > 1 and not party[0].line.armoured:
                self._seat(groups[True], len(groups[False]) + 1)
            read = {key: _models(self.draft, entry, group) for key, group in groups.items()}
            foot, vehicles = read.get(False, []), read.get(True, [])
            role = self._role(entry, foot or vehicles) if role is None else role
            transports = [model for model in vehicles if model.profile.capacity and foot]
            others = [model for model in vehicles if model not in transports]
            if others and party[0].line.armoured:
                self._add(entry, others, role)
            squad = self._add(entry, foot, role) if foot else None
            if others and not party[0].line.armoured:
                self._add(entry, others, role)
            if others and squad:
                said = {"unit": entry.name}
                self.notes.assume(later("{unit}: its vehicles are a unit apart.", **said))
            if squad and leader and len(leader.models) == 1 and not leader.joins:
                leader.joins = squad
            leader = leader or squad
            for model in transports:
                self._board(self._add(entry, [model], Role.TRANSPORT), squad)

    def _aboard(self, squad: Squad) -> int:
        return sum(len(other.models) for other in self.squads if squad in (other, other.joins))

    def _ride(self, squad: Squad) -> Squad | None:
        return next((other for other in self.squads if other.carries is squad), None)

    def _board(self, transport: Squad, squad: Squad | None) -> None:
        if squad and not self._ride(squad) and self._aboard(squad) <= transport.seats:
            transport.carries = squad
        else:
            said = {"transport": transport.name, "unit": transport.entry.name}
            self.notes.warn(later("{transport} starts empty: it cannot take {unit}.", **said))

    def _may_join(self, leader: Squad, host: Squad) -> bool:
        ride, linked = self._ride(host), [s for s in self.squads if s.joins]
        free = not any({leader, host} & {squad, squad.joins} for squad in linked)
        room = not ride or self._aboard(host) + len(leader.models) <= ride.seats
        able = leader is not host and leader.on_foot and host.on_foot and not self._ride(leader)
        return able and free and room

    def _first(self, entry: Entry) -> Squad:
        return next(squad for squad in self.squads if squad.entry is entry)

    def _carry(self, transport: Squad, link: Link) -> None:
        cargo = self._first(link.to)
        cargo, model = cargo.joins or cargo, transport.models[0]
        alone = len(transport.models) == 1 and transport.kind == Kind.VEHICLE
        if not alone or not cargo.on_foot or self._ride(cargo):
            cause = later("a transport is one vehicle, with a unit on foot of its own; mend it.")
            raise link.row.error(cause, link.column)
        if not transport.seats:  # the file gives none, but says that they fit
            profile = model.profile.model_copy(update={"capacity": self._aboard(cargo)})
            transport.models[0] = model._replace(profile=profile)
        if self._aboard(cargo) > transport.seats:
            cause = later(
                "{count} models do not fit in {seats} seats; mend it.",
                count=self._aboard(cargo),
                seats=transport.seats,
            )
            raise link.row.error(cause, link.column)
        transport.carries = cargo

    def link(self) -> None:
        """As the file says. Then each independent character that is left finds a unit."""
        for entry in self.draft.entries:
            if link := entry.joins:
                leader, host = self._first(entry), self._first(link.to)
                if not self._may_join(leader, host):
                    cause = later(
                        "a unit on foot takes one character, if its transport has room; mend it."
                    )
                    raise link.row.error(cause, link.column)
                leader.joins = host
        for entry in self.draft.entries:
            if entry.carries:
                self._carry(self._first(entry), entry.carries)
        for leader in self.squads:
            if len(leader.models) == 1 and leader.models[0].independent:
                self._find_host(leader)

    def _find_host(self, leader: Squad) -> None:
        for host in self.squads:
            alike = host.kind == leader.kind and host.entry.force == leader.entry.force
            if alike and len(host.models) > 1 and self._may_join(leader, host):
                leader.joins = host
                said = {"character": leader.name, "unit": host.name}
                self.notes.assume(later("{character} is taken to join {unit}.", **said))
                return


def _name_weapons(squads: list[Squad]) -> None:
    """Two guns whose profiles share a name, but play differently, go by their entries' names."""
    arms = [held for squad in squads for model in squad.models for held in model.weapons]
    plain = {held.name: held.weapon for held in reversed(arms) if held.weapon.type != Fire.MELEE}
    for held in arms:
        if held.name in plain and len(held.weapon.rules) < len(plain[held.name].rules):
            plain[held.name] = held.weapon

    def named(held: Held) -> Held:
        apart = held.weapon.type != Fire.MELEE and held.weapon != plain[held.name]
        return Held(held.entry if apart else held.name, held.weapon)

    for squad in squads:
        squad.models = [m._replace(weapons=tuple(map(named, m.weapons))) for m in squad.models]


def form(draft: Draft) -> list[Squad]:
    army = _Army(draft)
    for entry in draft.entries:
        army.enlist(entry)
    if not army.squads:
        raise InputError(
            later("{file}: holds no model with a profile; add the army's units.", file=draft.path)
        )
    for role, units in army.guessed.items():
        said = {"units": units, "role": name(role)}
        draft.notes.warn(later("No known role is given for {units}: {role} is assumed.", **said))
    army.link()
    _name_weapons(army.squads)
    return army.squads
