"""Where a computation graph's boxes and arrows go. Lengths are in points."""

import numpy as np

from ..autodiff import Tensor
from ..core.checks import Array

BEND, SPACE, MARGIN, PAGE = 20, 12, 8, 760  # room for arrows to turn, between boxes, around all; the width
RIGHT, DOWN = np.array([1, 0]), np.array([0, -1])


class GraphLayout:
    """Boxes stand in ranks. An arrow that skips a rank has a lane of its own there, so it crosses no box."""

    def __init__(self, sizes: dict[Tensor, Array], straight: Array) -> None:
        """`sizes` lists each tensor after its inputs. `straight` is the room to leave before each box."""
        self.sizes, self.straight, result = sizes, straight, list(sizes)[-1]
        self.rank = {result: result.level}
        for tensor in reversed(sizes):  # each as late as it can be, which keeps the arrows short
            for source, _ in tensor.inputs:
                self.rank[source] = min(self.rank.get(source, result.level), self.rank[tensor] - 1)
        self.ranks = [[result]]  # the tensors that have a box or a lane in each
        for k in range(result.level, 0, -1):
            feeders = []
            for tensor in self.ranks[0]:
                feeders += [source for source, _ in tensor.inputs] if self.rank[tensor] == k else [tensor]
            self.ranks.insert(0, list(dict.fromkeys(feeders)))
        widths = [self._place(RIGHT, DOWN), self._place(DOWN, RIGHT)]
        if widths[0] <= max(PAGE, widths[1]):
            self._place(RIGHT, DOWN)

    def _place(self, forward: Array, sideways: Array) -> float:
        """Let the ranks follow one another in the direction `forward`, and return the picture's width."""
        self.forward, self.sideways, self.spots, self.reach = forward, sideways, {}, []
        along, corners = 0.0, []
        for k, tensors in enumerate(self.ranks):
            sizes = np.array([self.sizes[t] if self.rank[t] == k else (0, 0) for t in tensors])
            rooms, reach = sizes @ abs(sideways) + SPACE, max(sizes @ abs(forward)) / 2
            for tensor, size, across in zip(tensors, sizes, rooms.cumsum() - rooms / 2 - rooms.sum() / 2):
                spot = self.spots[tensor, k] = (along + reach) * forward + across * sideways
                corners += [spot - size / 2, spot + size / 2]
            self.reach.append(reach)
            along += 2 * reach + BEND + self.straight @ abs(forward)
        self.bounds = np.min(corners, axis=0) - MARGIN, np.max(corners, axis=0) + MARGIN
        return self.bounds[1][0] - self.bounds[0][0]

    def center(self, tensor: Tensor) -> Array:
        return self.spots[tensor, self.rank[tensor]]

    def route(self, tensor: Tensor, operand: int) -> list[Array]:
        """The Bézier points of the arrow from one input. The first operand arrives at the top or the left."""
        source, forward, last = tensor.inputs[operand][0], self.forward, self.rank[tensor]
        offset = ((operand + 0.5) / len(tensor.inputs) - 0.5) * self.sizes[tensor] * self.sideways
        port = self.center(tensor) + offset
        stops = [self.center(source) + self.sizes[source] / 2 * forward]
        for k in range(self.rank[source], last):
            ahead = port if k + 1 == last else self.spots[source, k + 1]
            stops.append(self.spots[source, k] + self.reach[k] * forward)
            stops.append(ahead - (self.reach[k + 1] + self.straight) * forward)
        stops.append(port - self.sizes[tensor] / 2 * forward)
        points = stops[:1]
        for start, end in zip(stops, stops[1:]):
            pull = (end - start) @ forward / 2 * forward
            points += [start + pull, end - pull, end]
        return points
