"""Keras models in the shapes that tutorials give them, against Keras's own answers."""

import re

import numpy as np
import pytest

from nnviz import draw

keras = pytest.importorskip("keras")
layers = keras.layers
ROW = np.array([0.5, -1.5], "float32")


@pytest.fixture(autouse=True)
def seed():
    keras.utils.set_random_seed(0)


def dense(units, activation=None):
    return layers.Dense(units, activation, bias_initializer="random_normal")


def answer(model, row=ROW):
    return model(row[None], training=False).tolist()


def matrices(*stack):
    return [layer.get_weights()[0].T for layer in stack]


def functional(function, shape=(2,)):
    start = keras.Input(shape)
    return keras.Model(start, function(start))


class Subclass(keras.Model):
    def __init__(self, function, **parts):
        super().__init__()
        self.function, self.calls = function, 0
        for name, part in parts.items():
            setattr(self, name, part)
        self(ROW[None])

    def call(self, x):
        self.calls += 1
        return self.function(self, x)


def test_sequential_and_layers_reused_in_a_second_model(check):
    first, last = layers.Dense(3, "gelu", use_bias=False), dense(2)
    model = keras.Sequential([keras.Input((2,)), first, layers.Dropout(0.9), last, layers.Softmax()])
    second = functional(lambda x: last(layers.LeakyReLU()(first(x))))
    for each in (model, second, keras.Sequential([keras.Input((2,)), second])):
        view = check(each, ROW, matrices(first, last), answer(each))
        assert view.scene.spec.biases[1] == pytest.approx(last.get_weights()[1])


def test_images_with_rescaling_and_normalization(check):
    first, last, norm = dense(3), dense(2, "softmax"), layers.BatchNormalization(momentum=0.1)
    stack = [layers.Rescaling(1 / 255), layers.Flatten(), first, norm, layers.ReLU(), last]
    model, images = keras.Sequential([keras.Input((2, 3)), *stack]), np.arange(24.0).reshape(4, 2, 3) * 10
    model(images, training=True)
    notes = ["Rescaling before the inputs", "BatchNormalization in hidden layer 1"]
    view = check(model, images[1], matrices(first, last), answer(model, images[1]), notes)
    assert view.scene.activities[0].tolist() == pytest.approx(images[1].ravel() / 255)


def test_an_adapted_normalizer(check):
    normalizer, last = layers.Normalization(), dense(1)
    normalizer.adapt(np.array([[1.0, 20], [3, 50]]))
    model = keras.Sequential([keras.Input((2,)), normalizer, last])
    check(model, ROW, matrices(last), answer(model), ["Normalization before the inputs"])


def test_arithmetic_between_layers_is_noted(check):
    last = dense(2)
    model = functional(lambda x: last(x) * 2)
    check(model, ROW, matrices(last), answer(model), ["other arithmetic in the outputs"])


def test_a_subclass_is_drawn_and_left_as_it_was(check):
    def call(m, x):
        return m.b(m.drop(m.norm(keras.ops.relu(m.a(x)), training=True), training=True))

    def state():
        return (
            [v.numpy().tolist() for v in model.variables],
            model.calls,
            [set(vars(a)) for a in model.layers],
        )

    parts = {"drop": layers.Dropout(0.5), "norm": layers.GaussianNoise(0.0)}
    model = Subclass(call, b=dense(2), a=dense(3), unused=dense(4), **parts)
    before, outputs = state(), model.b(keras.ops.relu(model.a(ROW[None]))).tolist()
    check(model, ROW, matrices(model.a, model.b), outputs)
    assert state() == before


def test_a_dense_layer_of_ones_own(check):
    class Linear(layers.Layer):
        def build(self, shape):
            self.b, self.w = self.add_weight((3,), "random_normal"), self.add_weight((shape[-1], 3))

        def call(self, x):
            return keras.ops.matmul(x, self.w) + self.b

    class Distances(Linear):
        def call(self, x):
            return keras.ops.norm(x[..., None] - self.w, axis=1)

    model = functional(Linear())
    check(model, ROW, [model.layers[1].w.numpy().T], answer(model))
    with pytest.raises(ValueError, match="its Distances is no dense layer"):
        draw(functional(Distances()))


def test_lora_is_drawn_with_its_update(check):
    model = functional(layer := dense(3))
    layer.enable_lora(1)
    layer.lora_kernel_b.assign(np.ones((1, 3)))
    in_force = np.array(model(np.eye(2)).tolist()) - layer.bias.numpy()
    check(model, ROW, [in_force.T], answer(model))


@pytest.mark.parametrize(
    ("function", "shape", "reason"),
    [
        (lambda x: dense(1)(layers.Add()([x, dense(2)(x)])), (2,), "shortcut"),
        (lambda x: dense(1)(layers.Concatenate()([x, dense(5)(x)])), (2,), "shortcut"),
        (lambda x: [dense(2)(h := dense(2)(x)), dense(2)(h)], (2,), "two heads"),
        (lambda x: dense(1)(layers.Flatten()(layers.Conv2D(2, 3)(x))), (5, 5, 1), "Conv2D"),
        (lambda x: dense(1)(layers.LSTM(2)(x)), (None, 3), "LSTM"),
        (lambda x: dense(1)(x), (5, 2), "given 10 numbers at once"),
        (lambda x: dense(1)(layers.Flatten()(layers.Embedding(9, 2)(x))), (9,), "Embedding"),
    ],
)
def test_what_is_no_chain_is_refused_with_advice_that_works(function, shape, reason):
    model = functional(function, shape)
    with pytest.raises(ValueError, match=f"^Cannot draw.*{reason}") as refusal:
        draw(model)
    assert eval(re.search(r"draw\(model.*\)", str(refusal.value))[0], {"draw": draw, "model": model}).texts


def test_other_refusals():
    quantized, a, b = functional(dense(2)), keras.Input((2,)), keras.Input((2,))
    quantized.quantize("int8")
    for model, message in [
        (keras.Sequential([dense(2)]), "built"),
        (quantized, "quantized"),
        (keras.Model([a, b], dense(1)(a + b)), "2 separate inputs"),
    ]:
        with pytest.raises(ValueError, match=message):
            draw(model)
