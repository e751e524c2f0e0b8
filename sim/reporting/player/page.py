"""A scene and its events as HTML. Who is winning, and why, is only ever read from the events."""

from typing import Any

from markupsafe import Markup

from sim.core import language
from sim.core.experiments.offers import Events
from sim.core.language import capital, say
from sim.reporting.html import markup
from sim.reporting.html.replay_page import log, said_by
from sim.reporting.player.scene import Scene
from sim.reporting.text.narration import named


def player(scene: Scene, events: Events) -> Markup:
    sides = {team.id: number for number, team in enumerate(scene.teams)}

    def each(kind: str) -> list[tuple[int, Any]]:
        return [(moment, event) for moment, event in enumerate(events) if event["event"] == kind]

    turns = each("turn")
    leads = [(moment, sides.get(event.get("side"))) for moment, event in each("ahead")]
    # The first to be ahead has overtaken nobody, and a tie is no news.
    overtaking = [moment for moment, side in leads[1:] if side is not None]
    told = [*overtaking, *dict(each("reason"))]
    key_moments = {**scene.key_moments, **{moment: events[moment]["text"] for moment in told}}
    data = {
        "size": scene.size,
        "sides": [team._asdict() for team in scene.teams],
        "drawing": scene.drawing,
        "changes": scene.changes,
        "marks": scene.marks,
        "cast": [member._asdict() for member in scene.cast],
        "steps": [*scene.steps.items()],
        "concerned": [sorted(members) for members in scene.concerned],
        "roles": scene.roles,
        "beats": scene.beats,
        "pace": scene.pace,
        "turns": [(moment, event.get("turn", n)) for n, (moment, event) in enumerate(turns, 1)],
        "scores": [
            (moment, sides[event["side"]], named(event, "measure"), _score(event))
            for moment, event in each("standing")
        ],
        "plans": [
            (at, sides[own["side"]], named(own, "plan"))
            for at, own in each("plan")
            if "side" in own
        ],
        "phases": [
            (moment, named(event, "phase") if "phase" in event else "")
            for moment, event in sorted(turns + each("activation"), key=lambda pair: pair[0])
        ],
        "leads": leads,
        "key_moments": sorted(key_moments.items()),
        "ending": said_by(events, "reason"),
        "winner": next((sides.get(event.get("side")) for _, event in each("reason")), None),
        "words": {
            "set_up": say("Set-up"),
            "over": say("The end"),
            "play": say("button::Play"),
            "pause": say("button::Pause"),
            "ahead": say("side::ahead"),
            "wins": say("side::wins"),
            "turn": language.template("Turn {turn}"),
            "turn_of": language.template("Turn {turn} of {turns}"),
            "role": language.template("role: {role}"),
            "plan": language.template("plan: {plan}"),
        },
    }
    words = {"member": capital(scene.words.member), "goal": said_by(events, "goal")}
    return markup.beside(__file__, "player", data=data, scene=scene, log=log(events), **words)


def _score(event: Any) -> str:
    points = language.number(event["points"], ",g")
    return f"{points} / {language.number(event['needed'], ',g')}" if "needed" in event else points
