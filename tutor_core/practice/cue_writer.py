"""Has a small model write the question that invites an objective, where the scenario gives no cue.

Shown the objective inside the conversation, such a model does the learner's task itself.
"""

from pydantic import Field

from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.practice.scene import Scene
from tutor_core.records import Frozen
from tutor_core.scenario.schema import seeks_a_fact

_SYSTEM = "Turn my task into one short, natural question that you ask me, so that my answer does the task."
_EXAMPLES = (
    ("A waiter", "Order a dessert", "Would you like something sweet?"),
    ("A landlord", "Ask how much the rent is", "Do you have any questions about the rent?"),
    ("A shop manager", "Tell the manager what is wrong with the lamp", "What is wrong with the lamp?"),
    ("A buyer", "Negotiate a better price", "What price do you have in mind?"),
    ("A football coach", "Say what you expect from the coach", "What do you expect from me?"),
    ("A guide", "Thank the guide and say goodbye", "Is that everything for today?"),
)


# The local server holds the model to these patterns as it writes.
class Question(Frozen):
    question: str = Field(pattern=r'^(Wh|How|Do|Did|Is|Are|Can|Could|Would|Have)[^.!?"]{4,90}\?$')


class Invitation(Frozen):
    question: str = Field(pattern=r'^Do you have any questions about [^.!?"]{3,60}\?$')


def question_for(gateway: Gateway, scene: Scene, objective: str) -> str:
    """A question that gives the learner a reason to do the objective."""
    shown = tuple((_task(role, task), quoted({"question": asked})) for role, task, asked in _EXAMPLES)
    ask = _task(scene.scenario.partner.role, objective)
    prompt = Prompt(system=_SYSTEM, exchanges=shown, ask=ask, max_tokens=40)

    def write() -> str:
        if seeks_a_fact(objective):
            return gateway.ask_for("actor", prompt, Invitation).question
        return gateway.ask_for("actor", prompt, Question).question

    return gateway.reusing("actor", prompt, True, write)


def _task(role: str, objective: str) -> str:
    return f"You: {role}. My task: {quoted(objective)}"
