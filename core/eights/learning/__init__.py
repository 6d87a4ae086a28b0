"""For training a bot: views as arrays, moves as numbers, and replays as examples.

The names here are public, and an upload may import them. They need only numpy.
"""

from eights.learning._choices import Choice, read_choices
from eights.learning._encoding import ACTIONS, action_mask, action_of, encode

__all__ = ["ACTIONS", "Choice", "action_mask", "action_of", "encode", "read_choices"]
