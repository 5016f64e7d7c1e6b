"""The same network drawn by nnviz and by networkx, each from nothing to a PNG of the same size."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nnviz import Network, draw, style

SIZES = ([2, 2, 1], [2, 4, 1], [3, 5, 2], [4, 8, 8, 3], [784, 128, 10])
INCHES, DPI = (8, 6), 100
MOST_LABELS = 1000  # networkx is spared the numbers beyond this


class TorchNet(torch.nn.Module):
    """3-5-2, written as tutorials write it. nnviz has to copy it and run it to find its layers."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden, self.output = torch.nn.Linear(3, 5), torch.nn.Linear(5, 2)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.sigmoid(self.output(torch.relu(self.hidden(x))))


def with_nnviz(net: Network | TorchNet, ax: Axes, **options: Any) -> None:
    """The defaults: biases, a key, the numbers that fit, and wide layers shortened."""
    draw(net, ax=ax, **options)


def with_networkx(net: Network | TorchNet, ax: Axes) -> None:
    """Color for sign, width for size and a number on each edge. No biases, key or arrowheads."""
    if isinstance(net, TorchNet):
        matrices = [layer.weight.detach().numpy() for layer in (net.hidden, net.output)]
    else:
        matrices = list(net.weights)
    graph, sizes = nx.Graph(), [matrices[0].shape[1], *map(len, matrices)]
    for k, weights in enumerate(matrices):
        graph.add_weighted_edges_from(((k, i), (k + 1, j), w) for (j, i), w in np.ndenumerate(weights))
    places = {(k, i): (k, n / 2 - i) for k, n in enumerate(sizes) for i in range(n)}
    values = nx.get_edge_attributes(graph, "weight")
    colors = [style.WARM if w > 0 else style.BLUE for w in values.values()]
    widths = [0.7 + abs(w) for w in values.values()]
    nx.draw_networkx(graph, places, ax=ax, with_labels=False, edge_color=colors, width=widths)
    if len(values) <= MOST_LABELS:
        nx.draw_networkx_edge_labels(graph, places, {edge: f"{w:.2f}" for edge, w in values.items()}, ax=ax)
    ax.set_axis_off()


def build_and_save(drawer: Callable[[Any, Axes], None], net: Network | TorchNet) -> bytes:
    figure, file = Figure(figsize=INCHES, dpi=DPI), io.BytesIO()
    drawer(net, figure.add_axes((0, 0, 1, 1)))
    figure.savefig(file, format="png", dpi=DPI)
    return file.getvalue()


def cases() -> dict[str, dict[str, Callable[[], object]]]:
    drawers = {"nnviz": with_nnviz, "networkx": with_networkx}
    torch.manual_seed(0)
    nets: dict[str, Any] = {"-".join(map(str, sizes)): Network.random(sizes, seed=0) for sizes in SIZES}
    nets["3-5-2, a PyTorch class"] = TorchNet()
    found: dict[str, dict[str, Callable[[], object]]] = {
        work: {name: partial(build_and_save, drawer, net) for name, drawer in drawers.items()}
        for work, net in nets.items()
    }
    wide = Network.random([64, 32, 10], seed=0)
    found["64-32-10, every edge"] = {
        "nnviz": partial(build_and_save, partial(with_nnviz, max_units=64), wide),
        "networkx": partial(build_and_save, with_networkx, wide),
    }
    return found
