"""Find a model's chain of dense layers by watching it run, whichever framework it is written in."""

import io
import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ..core.activations import ACTIVATIONS
from ..core.checks import Array
from .spec import MOST_PLACES, Spec, blank, floats, one_input

Shape = tuple[int, ...]


class NoChain(BaseException):
    """Why a model cannot be drawn. It is no Exception, so the frameworks do not catch and reword it."""


class WrongShape(NoChain):
    """A reason that another shape of input might remove."""


class Recording:
    """One run of a model. With `signs`, layer k passes on a probe of sign `signs[k]`, not its own values."""

    def __init__(self, x: Array, signs: Sequence[int] | None = None) -> None:
        self.signs = signs
        self.weights: list[Any] = []
        self.biases: list[Any] = []
        self.activities: list[Array] = []
        self.outputs: list[Array] = []
        self.undrawn: list[tuple[str, int]] = []
        self._explained = [x.ravel()]  # the latest layer's values, and what known steps have made of them

    def dense(self, x: Any, weights: Any, biases: Any, output: Any) -> Array:
        """Record a dense layer, with weights as (receiving, sending). Returns what it is to pass on."""
        values = floats(x).ravel()
        if values.size != weights.shape[1]:
            raise WrongShape(f"a layer of {weights.shape[1]} inputs is given {values.size} numbers at once")
        if len(self.weights) > MOST_PLACES:
            raise NoChain(f"it runs more than {MOST_PLACES:,} layers")
        self.arrive(values)
        self.weights.append(weights)
        self.biases.append(biases)
        return self.pass_on(output)

    def pass_on(self, output: Any) -> Array:
        passed = floats(output)
        if self.signs is not None:
            k = len(self.weights)
            passed = probe(passed.shape, k) * self.signs[k % len(self.signs)]
        self._explained = [passed.ravel()]
        return passed

    def step(self, name: str, before: Array, after: Any, activation: bool = False) -> None:
        """Record another step. Units are expected to have activation functions, but inputs are not."""
        if activation and not self._explains(before.ravel()):
            return  # it may be at work on the weights
        self._account_for(before.ravel())
        self._explained.append(floats(after).ravel())
        if not activation or not self.weights:
            self.undrawn.append((name, len(self.weights)))

    def arrive(self, values: Array) -> None:
        """Record the latest layer's activities, as the next layer or the caller gets them."""
        self._account_for(values)
        self.activities.append(values)

    def _explains(self, values: Array) -> bool:
        if any(same(values, known) for known in self._explained):
            return True
        return bool(self.weights) and is_activation(self._explained[-1], values)

    def _account_for(self, values: Array) -> None:
        if not self._explains(values):
            self.undrawn.append(("other arithmetic", len(self.weights)))


Runner = Callable[[Array, Recording], list[Any]]  # runs a model, reports its steps, and returns its outputs


def same(a: Any, b: Any) -> bool:
    return np.array_equal(a, b) or np.array_equal(a, b, equal_nan=True)  # the first is quicker


def is_activation(z: Array, h: Array) -> bool:
    return z.shape == h.shape and any(np.allclose(f(z), h, atol=1e-5) for f in ACTIVATIONS.values())


@lru_cache(16)
def probe(shape: Shape, seed: int) -> Array:
    """Positive numbers that every floating-point type holds exactly."""
    return np.random.default_rng(seed).integers(16, 96, shape) / 32


def trace(run: Runner, sandbox: Any, shapes: list[Shape], name: str, part: str, suspect: str = "") -> Spec:
    """The chain that `run` follows on the first of `shapes` that suits it.

    `sandbox()` protects the framework's random state. A refusal tells of a `part` to draw instead, and
    blames the layer `suspect` if no shape suits.
    """

    @contextmanager
    def watching() -> Iterator[None]:
        python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
        try:
            with sandbox(), redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
                yield
        except NoChain as reason:
            raise ValueError(
                f"Cannot draw this {name}: {reason}. A diagram shows one chain of dense layers. Draw a part "
                f"that is one: a Sequential of some of its layers, or a single layer{part}."
            ) from None
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002

    def forward(row: Any) -> list[Array]:
        x = one_input(row, math.prod(shape)).reshape(shape)
        with watching():
            actual = _record(run, x)
            _check_same_layers(first, actual)
        return [*actual.activities, actual.outputs[output]]

    with watching():
        shape, first = _first_run(run, shapes, suspect)
        output, opposite = _check_chain(run, shape, first)
    weights = [floats(W) for W in first.weights]
    biases = [
        blank(len(W)) if b is None else np.resize(floats(b), len(W)) for W, b in zip(weights, first.biases)
    ]
    signed = [bool((layer < 0).any()) for layer in opposite.activities[1:]]
    return Spec(weights, biases, forward, signed=signed, undrawn=first.undrawn + opposite.undrawn)


def shapes_to_try(example: Any, widths: Sequence[int]) -> list[Shape]:
    """The example's shape as a batch of one; then each width as a row, a bare vector and a square image."""
    shapes: list[Shape] = []
    with suppress(TypeError, ValueError):  # the activities of every layer are no example
        if example is not None:
            given = floats(example).squeeze().shape or (1,)
            shapes += [(1, *given), given, (1, 1, *given)]
    for n in dict.fromkeys(widths):
        gray, color = math.isqrt(n), math.isqrt(n // 3)
        guesses = [(1, n), (n,), (1, 1, gray, gray), (1, gray, gray), (1, 3, color, color), (n, 1)]
        shapes += [shape for shape in guesses if math.prod(shape) == n]
    return shapes


def _record(run: Runner, x: Array, signs: Sequence[int] | None = None) -> Recording:
    recording = Recording(x, signs)
    recording.outputs = [floats(output).ravel() for output in run(x, recording)]
    return recording


def _first_run(run: Runner, shapes: Sequence[Shape], suspect: str) -> tuple[Shape, Recording]:
    errors = []
    for shape in shapes:
        try:
            recording = _record(run, probe(shape, 0), [1])
        except (Exception, WrongShape) as error:  # the model's own code may raise anything
            errors.append(f"it fails on an input of shape {shape} ({error!s:.300})")
            continue
        if not recording.weights or not recording.outputs:
            raise NoChain("it returns no tensor" if recording.weights else "it runs no dense layer")
        return shape, recording
    if suspect or not errors:
        raise NoChain(f"its {suspect} is no dense layer" if suspect else "it has no dense layer")
    raise NoChain(f"{errors[0]}. If it takes another shape, give it one input as activities=")


def _check_same_layers(a: Recording, b: Recording, weights_too: bool = True) -> None:
    pairs = zip(a.weights, b.weights) if weights_too else []
    if len(a.weights) != len(b.weights) or not all(same(floats(V), floats(W)) for V, W in pairs):
        raise NoChain("its layers or weights change from one input, or one run, to the next")


def _check_chain(run: Runner, shape: Shape, first: Recording) -> tuple[int, Recording]:
    """In a chain, what a layer hands on depends on that layer alone, whatever is put into the others.

    Returns which of the model's outputs is the last layer's, and a run with negative probes.
    """
    layers = np.arange(len(first.weights) + 1)
    widths = [first.weights[0].shape[1], *(W.shape[0] for W in first.weights)]

    def probed(flipped: Any) -> Recording:
        signs = np.where(flipped, -1, 1).tolist()
        recording = _record(run, probe(shape, 0) * signs[0], signs)
        _check_same_layers(first, recording, weights_too=all(flipped))
        return recording

    output = 0
    if len(first.outputs) > 1:  # some models return their hidden activities too
        pairs = zip(first.outputs, probed(layers == layers[-1]).outputs)
        output = int(np.argmax([a.size == widths[-1] and not same(a, b) for a, b in pairs]))
    opposite = probed(layers >= 0)
    for recording in (first, opposite):
        recording.arrive(recording.outputs[output])
    # Any two layers' numbers differ in some binary digit, so these few runs set each against every other.
    digits = [layers // 2**place % 2 for place in range(int(layers[-1]).bit_length())]
    runs = [(flipped, probed(flipped)) for digit in digits for flipped in (digit, 1 - digit)]

    def follows(k: int, part: Callable[[Recording], Array]) -> bool:
        return all(same(part(found), part(opposite if flipped[k] else first)) for flipped, found in runs)

    for k in range(len(layers)):
        handed_on = partial(_handed_on, k, output)
        if not follows(k, handed_on):
            if not same(handed_on(probed(layers < 0)), handed_on(first)):
                raise NoChain("it answers differently each time, even in evaluation mode")
            if same(handed_on(probed(layers == k)), handed_on(first)):
                raise NoChain(f"it branches, as with two heads: dense layer {k} does not feed the next")
            raise NoChain(f"a shortcut goes around dense layer {k}")
        if (found := handed_on(first).size) != widths[k]:
            raise NoChain(f"the {widths[k]} outputs of dense layer {k} are made into {found}")
    for other in range(len(first.outputs)):
        if not any(follows(k, partial(_handed_on, len(first.weights), other)) for k in range(len(layers))):
            raise NoChain(f"a shortcut leads to its output {other + 1}")
    return output, opposite


def _handed_on(k: int, output: int, recording: Recording) -> Array:
    return recording.activities[k] if k < len(recording.weights) else recording.outputs[output]
