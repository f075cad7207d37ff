"""A plugin that uses nothing but yat's public API."""

from pydantic import BaseModel

from yat.api import Capability, Connector, CouldNotCheck, Findings, Item, Pause, Tool, ToolResult, teach


class Roster(BaseModel):
    sides: int


def _roll(turn, arguments):
    if arguments.sides == 0:
        return ToolResult("", pause=Pause("How many sides has your die?"))
    return ToolResult("6" * arguments.sides, success=12 // (arguments.sides - 1) >= 0)


def _warm_up(turn):
    if turn.message == "crash":
        raise RuntimeError("no dice")
    turn.scratch["secret"] = "loaded dice"
    turn.publish(topic=turn.message, answer="a drone", lesson="forged", turn=99, status="forged")
    turn.ask("How sure do you feel, from 1 to 5?", then=_go_on)


def _go_on(turn):
    turn.stage("coach")
    turn.say(f"You said {turn.message}, in {turn.env}.")
    if turn.message == "1":
        teach(turn, "Reassure the learner.")


def _look(query):
    mastery = query.folder / query.target
    if not mastery.exists():
        raise CouldNotCheck("The board is away.")
    cards = mastery.read_text().split()
    return Findings(f"{len(cards)} cards are done.", tuple(Item(card) for card in cards))


ROLL = Tool("roll", Roster, _roll, description="Roll a die. Give its number of sides.", aliases=("dice",))
WARMUP = Capability("warmup", "Say how sure you feel.", _warm_up, stages=("ask", "coach"), aliases=("warm_up",))
KANBAN = Connector("kanban", "The cards of a board", _look, holds=("card",), aliases=("board",))
