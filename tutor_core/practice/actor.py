"""Has a model word the character's next line from a direction."""

from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.practice import actor_notes, guard, small_actor
from tutor_core.practice.actor_prompt import prompt_for
from tutor_core.practice.director import Direction
from tutor_core.practice.events import Line
from tutor_core.practice.reply_buffer import ReplyBuffer, Show, show_nothing
from tutor_core.practice.scene import Scene
from tutor_core.practice.stock_lines import TELL_ME_MORE, stand_in


def act(gateway: Gateway, scene: Scene, direction: Direction, show: Show = show_nothing) -> Line:
    """Makes the character's reply, or a stock line if the model gives none. `scene` is their own view."""
    heard, faults = direction.line, list[str]()

    def with_model(one: Gateway) -> str:
        reply = _whole_reply if one.is_capable("actor") else small_actor.reply
        return reply(one, scene, direction, show, faults)

    try:
        text, trouble = gateway.playing(scene.scenario.partner.model).with_fallback("actor", with_model), None
    except ModelOutage as outage:
        text, trouble = "", str(outage)
    return Line(
        speaker=scene.scenario.partner.name,
        text=text or stand_in(scene, direction),
        reply_to=heard.id,
        channel=heard.channel,
        audience=heard.audience,
        beat=direction.beat,
        fallback=not text,
        trouble=trouble,
        rejections=len(faults),
        slips=guard.slips(text, scene),
    )


def _whole_reply(gateway: Gateway, scene: Scene, direction: Direction, show: Show, faults: list[str]) -> str:
    """A capable model's reply, or nothing after two tries. What the guard stops is added to `faults`."""
    fault = None
    for _ in range(2):
        buffer = ReplyBuffer(scene, direction, show)
        prompt = prompt_for(scene, direction, capable=True, note=actor_notes.plan(scene, direction, fault))
        answer = gateway.ask("actor", prompt, buffer.add)
        buffer.add(answer.text, whole=answer.whole)
        fault = buffer.fault or (None if answer.whole else "is too long")
        faults += [fault] if fault else []
        if buffer.kept:  # They have been shown, and perhaps spoken, so the reply is not made again.
            lost_its_lead = fault and not any(sentence.endswith("?") for sentence in buffer.kept)
            cue = direction.cue or ("" if direction.beat.aim == "listen" else TELL_ME_MORE)
            return buffer.with_cue(cue) if lost_its_lead else buffer.text
    return ""
