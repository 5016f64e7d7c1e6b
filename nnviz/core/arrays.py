"""Array arithmetic that stays quick on a population. Nothing here changes a result.

NumPy is quick along long runs of memory, and a thousand 4 × 2 matrices have only one long axis: the networks.
So a population of small networks is stored with that axis innermost, which makes it four times as fast.
"""

import numpy as np

from .checks import Array


def arrange(parameters: Array, layers: int, patterns: int) -> Array:
    """A copy of (networks, parameters), in the memory order that suits batches of this many patterns."""
    networks, width = parameters.shape
    many_and_small = networks >= 24 and width * patterns <= 100 * layers
    return parameters.copy(order="F" if many_and_small else "C")


def networks_innermost(A: Array) -> bool:
    return A.ndim == 3 and A.strides[0] == A.itemsize


def dot(A: Array, B: Array) -> Array:
    """`A @ B` for each network, keeping the memory order, which `@` itself would lose."""
    if A.ndim == 2:
        return A.dot(B)
    if not networks_innermost(A):
        return A @ B
    if A.shape[-1] == 1:  # each sum has a single term
        return np.multiply(A, B, order="F")
    return np.einsum("...ij,...jk->...ik", A, B, order="F")


def sum_columns(A: Array) -> Array:
    return A if A.shape[-1] == 1 else np.add.reduce(A, -1, keepdims=True)
