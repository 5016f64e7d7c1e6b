"""Feedback on exercises: the lessons' own, by number, or any `Exercise` that you write."""

from .checker import check
from .exercise import Exercise

__all__ = ["Exercise", "check"]
