"""The playground: what can be chosen (settings, table), the run (session), its picture and its controls."""

from .behavior import Playground, playground

__all__ = ["Playground", "playground"]
