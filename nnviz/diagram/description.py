"""A network in plain text, for alt text and screen readers."""

from typing import Any

import numpy as np

from ..style import number
from .adapters import as_spec
from .scene import written
from .spec import names_of, options_from

MOST_LISTED = 40  # weights, or names


def describe(model: Any, *, names: Any = None, digits: int = 2) -> str:
    """The layers, then every weight and bias of a small network or their range in a large one."""
    spec, digits = as_spec(model), options_from({"digits": digits}).digits
    sizes, given, values = spec.sizes, names_of(spec, names), spec.numbers()
    roles = [
        "input",
        *(f"layer {k} unit" if len(sizes) > 3 else "hidden unit" for k in range(1, len(sizes) - 1)),
    ]
    roles.append("output")

    def name(k: int, i: int) -> str:
        return written(given[k][i], digits) or f"{roles[k]} {i + 1}"

    lines = [f"A {'-'.join(map(str, sizes))} network, with each layer fully connected to the next."]
    if sum(w.size for w in spec.weights) <= MOST_LISTED:
        for k, (weights, biases) in enumerate(zip(spec.weights, spec.biases)):
            for j, (row, bias) in enumerate(zip(weights, biases)):
                terms = [
                    f"{written(w, digits)} from {name(k, i)}" for i, w in enumerate(row) if w is not None
                ]
                if bias is not None:
                    terms.append(f"bias {written(bias, digits)}")
                if terms:
                    lines.append(f"Into {name(k + 1, j)}: {', '.join(terms)}.")
    elif values.size:
        finite = values[np.isfinite(values)]
        if finite.size:
            low, high = number(finite.min(), digits), number(finite.max(), digits)
            lines.append(f"Its {values.size:,} weights and biases run from {low} to {high}.")
        if finite.size < values.size:
            lines.append(f"NaN or infinite: {values.size - finite.size:,}.")
        for role, labels in (("Inputs", given[0]), ("Outputs", given[-1])):
            if len(labels) <= MOST_LISTED and any(label is not None for label in labels):
                lines.append(f"{role}: {', '.join(written(label, digits) for label in labels)}.")
    lines += [f"{note[0].upper()}{note[1:]}." for note in spec.notes()]
    return "\n".join(lines)
