"""Factored matrices by number, which is all that a compiled program can hold of one."""

import os
import weakref
from typing import Protocol

import numpy as np

from ...client.operands import Array


class Solver(Protocol):
    def _solve_array(self, b: Array, trans: str) -> Array:
        """For the columns of `b`. `trans` is ``N``, ``T`` or ``H``."""


_living: weakref.WeakValueDictionary[int, Solver] = weakref.WeakValueDictionary()


def number(solver: Solver) -> Array:
    """It is random, so that a program from another process finds no solver, and not a wrong one.

    A compiler takes an array for an input, where it would compile anew for each integer.
    """
    drawn = int.from_bytes(os.urandom(7))
    _living[drawn] = solver
    return np.array([drawn], np.int64)


def numbered(drawn: int) -> Solver | None:
    return _living.get(drawn)
