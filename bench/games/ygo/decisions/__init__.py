"""The core's prompts: what each offers, which answers are legal, and how an answer is sent."""

from bench.games.ygo.decisions.parsing import PARSERS
from bench.games.ygo.decisions.prompt import Prompt
from bench.games.ygo.decisions.tools import TOOLS, checked_arguments

__all__ = ["PARSERS", "TOOLS", "Prompt", "checked_arguments"]
