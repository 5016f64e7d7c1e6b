"""A network as a diagram sees it, the options for drawing it, and the checks on both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.checks import Array, by_name, choose, whole_number

Table = NDArray[Any]  # each entry is a number, a symbol such as "w1", or None for nothing to show
MOST_EDGES = 20_000  # that are drawn
MOST_PLACES = 2_500  # the layers, times the units drawn in the widest: this sets the size of the figure


@dataclass
class Spec:
    weights: list[Table]  # (receiving, sending)
    biases: list[Table]
    forward: Callable[[Any], list[Array]] | None = None  # from one raw input to every layer's activities
    names: dict[int, Any] = field(default_factory=dict)  # the model's own, by layer
    signed: Sequence[bool] = ()  # if known: which layers after the inputs can be negative
    undrawn: Sequence[tuple[str, int]] = ()  # other steps that change a layer's activities, and that layer

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"forward": None}  # so that a figure can be pickled, whatever its model

    @property
    def sizes(self) -> list[int]:
        return [self.weights[0].shape[1], *map(len, self.weights)]

    def numbers(self) -> Array:
        """Every weight and bias that is a number."""
        tables = [t for t in self.weights + self.biases if any(t.strides)]  # `blank` has no strides
        found = [
            [v for v in t.flat if isinstance(v, float)] if t.dtype == object else t.ravel() for t in tables
        ]
        return np.concatenate([[], *found])

    def notes(self) -> list[str]:
        """A line for each step that changes the numbers and is not drawn."""
        notes, last = [], len(self.weights)
        for step in dict.fromkeys(step for step, _ in sorted(self.undrawn, key=lambda pair: pair[1])):
            layers = sorted({k for name, k in self.undrawn if name == step})
            places = ["before the inputs"] if 0 in layers else []
            if hidden := [str(k) for k in layers if 0 < k < last]:
                places.append(f"in hidden layer{'s' if len(hidden) > 1 else ''} {', '.join(hidden)}")
            if last in layers:
                places.append("in the outputs")
            notes.append(f"not drawn: {step} {' and '.join(places)}")
        return notes


@dataclass(frozen=True, kw_only=True)
class Options:
    """Layers count from 0, the inputs. docs/diagrams.md has an example of each option."""

    names: Any = None  # for each layer, a list of names or None
    captions: Any = None  # True, or a caption for each layer
    biases: Any = "inside"  # or "units" for always-on units, or False
    activities: Any = None  # one input, or the activities of each layer
    deltas: Any = None  # for each layer after the inputs
    gradients: Any = None  # shaped like the weights
    bias_gradients: Any = None
    path: Any = None  # a unit in each layer, to highlight with the edges between them
    highlight: Any = None  # ("unit", layer, i), ("weight", k, receiving, sending) and ("bias", k, i)
    focus: Any = None  # (layer, unit)
    prune: float | None = None  # hide weights of this size or less
    direction: str = "right"  # or "up"
    digits: int = 2
    scale: float | None = None  # the size of weight that gets the widest line
    numbers: bool = True  # on the edges
    key: bool = True
    math: bool = False  # read $…$ as mathtext
    max_units: int = 16  # wider layers are shortened
    font_size: float = 10
    radius: float | None = None  # of a unit, in points

    def __post_init__(self) -> None:
        choose("direction", self.direction, dict.fromkeys(["right", "up"]))
        if self.biases not in ("inside", "units", True, False, None):
            raise ValueError(f'biases must be "inside", "units" or False, not {self.biases!r}.')
        if whole_number("digits", self.digits, 0) > 15:
            raise ValueError(f"digits must be 15 or fewer, not {self.digits}.")
        whole_number("max_units", self.max_units, 2)
        for name in ("prune", "scale", "font_size", "radius"):
            value, least = getattr(self, name), 0 if name == "prune" else 1e-300
            optional = value is None and name != "font_size"
            if not optional and not (isinstance(value, Real) and least <= float(value) < np.inf):
                raise ValueError(f"{name} must be a positive number, not {value!r}.")


def options_from(given: dict[str, Any]) -> Options:
    for name in given.keys() - KNOWN:
        raise TypeError(f"Unknown option {name!r}. Choose from: {', '.join(KNOWN)}.")
    return Options(**given)


KNOWN = [option.name for option in fields(Options)]


def is_a(thing: Any, package: str, name: str) -> bool:
    """`isinstance`, for a class from a package that nnviz does not import."""
    return any(c.__name__ == name and c.__module__.startswith(package) for c in type(thing).__mro__)


def floats(tensor: Any) -> Array:
    """A copy of any framework's tensor."""
    return np.array(tensor.detach().cpu().double().numpy() if hasattr(tensor, "detach") else tensor, float)


def blank(*shape: int) -> Table:
    return np.broadcast_to(np.array(None), shape)


def table(what: str, values: Any) -> Table:
    """`values` as an array of Python floats, symbols and Nones."""
    cells = np.array(floats(values) if hasattr(values, "detach") else values, dtype=object, ndmin=1)
    try:
        cells.flat[:] = [v if v is None or isinstance(v, str) else float(v) for v in cells.flat]
    except (TypeError, ValueError):
        raise ValueError(f"{what} must hold numbers or strings, in rows of equal length.") from None
    return cells


def per_layer(what: str, values: Any, shapes: Sequence[tuple[int, ...]], read: Any = table) -> list[Table]:
    """One table of each shape. None stands for a blank one, and a leading axis of one pattern is dropped."""
    if values is None:
        values = [None] * len(shapes)
    if isinstance(values, str | dict) or not hasattr(values, "__len__") or len(values) != len(shapes):
        raise ValueError(f"{what} must be a list of {len(shapes)} entries, None or of shapes {list(shapes)}.")
    tables = [
        blank(*s) if v is None else read(f"{what}[{k}]", v) for k, (v, s) in enumerate(zip(values, shapes))
    ]
    for k, (found, shape) in enumerate(zip(tables, shapes)):
        if found.shape not in (shape, (1, *shape)):
            raise ValueError(f"{what}[{k}] has shape {found.shape}, but this network calls for {shape}.")
    return [found.reshape(shape) for found, shape in zip(tables, shapes)]


def names_of(spec: Spec, names: Any) -> list[Table]:
    """Each layer's names: those given, or else the model's own."""

    def read(what: str, layer: Any) -> Table:
        return np.array(layer, object, ndmin=1)

    shapes = [(n,) for n in spec.sizes]
    own = per_layer("names", [spec.names.get(k) for k in range(len(shapes))], shapes, read)
    given = per_layer("names", names, shapes, read)
    return own if names is None else [a if layer is None else b for layer, a, b in zip(names, own, given)]


def one_input(row: Any, width: int) -> Array:
    if isinstance(row, dict):
        raise ValueError("This model has no column names. Give activities as a list, or name the inputs.")
    x = np.array(floats(row) if hasattr(row, "detach") else row, dtype=object).ravel()
    if len(x) != width or not all(isinstance(v, Real | np.bool_) for v in x):
        raise ValueError(
            f"activities must be one input, with a number for each of {width} inputs, "
            "or a list with an entry for each layer."
        )
    return x.astype(float)


def activities_of(spec: Spec, given: Any, names: list[Table]) -> list[Table]:
    """`given` is a list with an entry for each layer, or else an input to run forward."""
    listed = isinstance(given, list | tuple) and len(given) == len(spec.sizes)
    scalars = [n for entry, n in zip(given, spec.sizes) if np.isscalar(entry)] if listed else []
    if listed and len(scalars) < len(given) and set(scalars) <= {1}:  # one number can stand for one unit only
        given = [_in_order(layer, labels) for layer, labels in zip(given, names)]
    elif given is not None:
        if spec.forward is None:
            raise ValueError("This diagram has no activation functions: list every layer's activities.")
        given = spec.forward(given if spec.names.get(0) is not None else _in_order(given, names[0]))
    return per_layer("activities", given, [(n,) for n in spec.sizes])


def _in_order(row: Any, names: Table) -> Any:
    """A row that is labelled with the units' names, in their order."""
    labelled = hasattr(row, "keys") and set(names) <= set(row.keys())
    return by_name(row, list(names), "activities") if labelled else row


def part(what: str, item: Any, sizes: list[int]) -> tuple[Any, ...]:
    """`item`, once it is found to name a unit, weight or bias of the network."""
    layers = {"unit": [(n,) for n in sizes], "bias": [(n,) for n in sizes[1:]]}
    layers["weight"] = list(zip(sizes[1:], sizes))  # type: ignore[arg-type]
    try:
        kind, k, *index = item
        inside = zip((k, *index), (len(layers[kind]), *layers[kind][k]), strict=True)
        if all(isinstance(i, Integral) and 0 <= int(i) < n for i, n in inside):
            return tuple(item)
    except (TypeError, ValueError, LookupError):
        pass
    fix = "Layers and units count from 0, and layer 0 is the inputs."
    missing = repr(item) if what == "highlight" or len(item) != 3 else f"unit {item[2]} in layer {item[1]}"
    if what == "highlight":
        fix += ' A part is ("unit", layer, i), ("weight", k, receiving, sending) or ("bias", k, i).'
    raise ValueError(f"{what}: layers of {sizes} have no {missing}. {fix}")


def highlighted(options: Options, sizes: list[int]) -> set[tuple[Any, ...]]:
    parts = {part("highlight", item, sizes) for item in options.highlight or ()}
    if (path := options.path) is not None:
        if np.shape(path) != (len(sizes),):
            raise ValueError(f"path must name a unit (or None) in each of {len(sizes)} layers, not {path!r}.")
        parts |= {part("path", ("unit", k, i), sizes) for k, i in enumerate(path) if i is not None}
        parts |= {("weight", k, j, i) for k, (i, j) in enumerate(zip(path, path[1:])) if None not in (i, j)}
    return parts
