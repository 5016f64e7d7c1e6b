"""PyTorch models in the shapes that tutorials and homework give them, against PyTorch's own answers."""

import copy
import random
import re
import threading

import numpy as np
import pytest

from nnviz import describe, draw
from nnviz.diagram.adapters import as_spec

torch = pytest.importorskip("torch")
nn, F = torch.nn, torch.nn.functional
ROW = [0.5, -1.5]


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


class Net(nn.Module):
    """A class with its own `forward`. Layers are given as (inputs, outputs), and declared in that order."""

    def __init__(self, function, **parts):
        super().__init__()
        self.function = function
        for name, part in parts.items():
            setattr(self, name, nn.Linear(*part) if isinstance(part, tuple) else part)

    def forward(self, x):
        return self.function(self, x)


def two(function, **parts):
    """Declared backward, so that the order of declaration is no guide."""
    return Net(function, b=(3, 2), a=(2, 3), **parts)


def three(function):
    return Net(function, a=(2, 2), b=(2, 2), c=(2, 2))


def answer(model, row=ROW):
    return model.eval()(torch.tensor(np.array([row]), dtype=next(model.parameters()).dtype)).tolist()


def matrices(*layers):
    return [layer.weight.tolist() for layer in layers]


@pytest.mark.parametrize(
    ("forward", "notes"),
    [
        (lambda m, x: torch.sigmoid(m.b(F.relu(m.a(x)))), []),
        (lambda m, x: F.log_softmax(m.b(m.a(x.view(x.size(0), -1)).tanh()), dim=1), []),
        (lambda m, x: m.b(F.dropout(F.gelu(m.a(x)), 0.5, m.training)).squeeze(), []),
        (lambda m, x: m.b(F.leaky_relu(m.a(x), 0.2, inplace=True)), []),
        (lambda m, x: 1 / (1 + torch.exp(-m.b(m.a(x).clamp(min=0)))), []),
        (lambda m, x: F.linear(bias=m.b.bias, weight=m.b.weight, input=F.relu(input=m.a(x))), []),
        (lambda m, x: m.b(F.relu(m.a(x / 255))), ["other arithmetic before the inputs"]),
        (lambda m, x: m.b(torch.sin(30 * m.a(x))), ["other arithmetic in hidden layer 1"]),
        (lambda m, x: m.b(F.relu(m.a(x)).flip(-1)), ["other arithmetic in hidden layer 1"]),
        (lambda m, x: 2 * torch.tanh(m.b(F.elu(m.a(x)))), ["other arithmetic in the outputs"]),
        (lambda m, x: m.b(F.layer_norm(m.a(x), [3]).relu()), ["layer normalization in hidden layer 1"]),
    ],
)
def test_a_class_with_its_own_forward(check, forward, notes):
    model = two(forward)
    view = check(model, ROW, matrices(model.a, model.b), answer(model), notes)
    assert [b.tolist() for b in view.scene.spec.biases] == [model.a.bias.tolist(), model.b.bias.tolist()]


def test_nested_sequentials(check):
    first, last = nn.Linear(2, 3, bias=False), nn.Linear(3, 2)
    model = nn.Sequential(nn.Sequential(first, nn.RReLU()), nn.Dropout(0.9), last, nn.Softmax(1))
    outputs = answer(model)
    view = check(model.train(), torch.tensor(ROW, requires_grad=True), matrices(first, last), outputs)
    assert view.scene.activities[1].tolist() == pytest.approx(answer(model[0])[0])


def test_batch_normalization_uses_its_running_statistics(check):
    model = nn.Sequential(nn.Flatten(), nn.Linear(4, 3), nn.BatchNorm1d(3), nn.ReLU(), nn.Linear(3, 2))
    model(5 * torch.randn(20, 2, 2))
    image, notes = [[1, 2], [3, -4]], ["batch normalization in hidden layer 1"]
    outputs = answer(model, image)
    check(model.train(), image, matrices(model[1], model[4]), outputs, notes)
    assert "Not drawn: batch normalization" in describe(model)


def test_images(check):
    def forward(m, x):
        batch, channels, height, width = x.shape
        return m.b(m.a(x.transpose(2, 3).reshape(batch, channels * height * width)).relu())

    square, wide = Net(forward, a=(784, 32), b=(32, 10)), Net(forward, a=(6, 3), b=(3, 2))
    assert "784-32-10" in describe(square)
    for model, image in [(square, torch.rand(1, 28, 28).numpy()), (wide, torch.rand(1, 2, 3).numpy())]:
        check(model, image, matrices(model.a, model.b), answer(model, image), ["other arithmetic before"])


def test_loops_are_unrolled_and_unused_layers_left_out(check):
    def forward(m, x):
        for layer in [*m.layers, m.layers[1]]:
            x = torch.tanh(layer(x))
        return x

    layers = nn.ModuleList([nn.Linear(2, 2), nn.Linear(2, 2)])
    model = Net(forward, spare=(7, 7), conv=nn.Conv1d(1, 1, 1), layers=layers)
    check(model, ROW, matrices(*layers, layers[1]), answer(model))


def test_bare_parameters(check):
    shapes = {"V": (2, 3), "c": (3,), "W": (1, 3), "d": (1,)}
    parts = {name: nn.Parameter(torch.randn(shape)) for name, shape in shapes.items()}
    model = Net(lambda m, x: m.d + m.W @ torch.tanh(x @ m.V + m.c).T, **parts)
    view = check(model, ROW, [model.V.T.tolist(), model.W.tolist()], answer(model))
    assert [b.tolist() for b in view.scene.spec.biases] == [model.c.tolist(), model.d.tolist()]


def test_an_autoencoder_that_returns_its_code_too(check):
    model = three(lambda m, x: {"code": (code := m.a(x).tanh()), "image": m.b(code)})
    check(model, ROW, matrices(model.a, model.b), model(torch.tensor(ROW))["image"].tolist())


def test_a_policy_that_returns_a_distribution(check):
    model = two(lambda m, x: torch.distributions.Categorical(logits=m.b(m.a(x).tanh())))
    check(model, ROW, matrices(model.a, model.b), model(torch.tensor(ROW)).probs.tolist())


def test_a_model_written_for_one_bare_vector(check):
    model = nn.Sequential(nn.Linear(2, 3), nn.Softmax(dim=0))
    check(model, ROW, matrices(model[0]), model(torch.tensor(ROW)).tolist())


def test_features_made_in_forward(check):
    model = Net(lambda m, x: m.a(torch.cat([x, x**2], 1)), a=(4, 1))
    check(model, ROW, matrices(model.a), answer(model), ["other arithmetic before the inputs"])


def test_dropout_is_off_even_if_forward_forgets_to_say_so(check):
    model = two(lambda m, x: m.b(F.dropout(m.a(x))))
    check(model, ROW, matrices(model.a, model.b), answer(nn.Sequential(model.a, model.b)))


@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16])
def test_other_precisions(check, dtype):
    model = two(lambda m, x: m.b(m.a(x).relu())).to(dtype)
    check(model, ROW, matrices(model.a, model.b), answer(model))


def test_a_pruned_layer_is_drawn_with_the_weights_in_force(check):
    from torch.nn.utils import prune

    layer = prune.l1_unstructured(nn.Linear(2, 3), "weight", 2)
    layer(torch.ones(2)).sum().backward()
    torch.optim.SGD(layer.parameters(), lr=2).step()
    stale, weights = layer.weight.clone(), layer.weight_orig * layer.weight_mask
    check(layer, ROW, [weights.tolist()], F.linear(torch.tensor(ROW), weights, layer.bias).tolist())
    assert torch.equal(layer.weight, stale) and not torch.equal(stale, weights)


@pytest.mark.parametrize("normed", [nn.utils.spectral_norm, nn.utils.parametrizations.spectral_norm])
def test_the_model_and_the_random_state_are_left_alone(check, capsys, normed):
    def forward(m, x):
        print(x.shape, random.random(), np.random.rand(), torch.rand(1))  # noqa: NPY002
        m.calls += 1
        return m.b(m.norm(m.a(x)))

    def state():
        numbers = [t.tolist() for t in [*model.state_dict().values(), torch.get_rng_state()]]
        seeds = random.getstate(), np.random.get_state()[1:3][1]  # noqa: NPY002
        return numbers, seeds, model.calls, [m.training for m in model.modules()]

    model = Net(forward, a=normed(nn.Linear(2, 3)), norm=nn.BatchNorm1d(3), b=(3, 1), calls=0)
    model.b.eval()
    twin, before = copy.deepcopy(model), state()
    draw(model, activities=ROW)
    assert state() == before and not capsys.readouterr().out
    outputs = answer(twin)
    check(model, ROW, matrices(twin.a, twin.b), outputs, ["batch normalization"])


def convolutional(m, x):
    return m.b(m.a(m.conv(x.view(-1, 1, 2)).flatten(1)))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: three(lambda m, x: m.c(F.relu((h := m.a(x).relu()) + m.b(h)))), "shortcut .* layer 2"),
        (lambda: three(lambda m, x: x + 1e-3 * m.c(m.b(m.a(x)))), "shortcut .* layer 3"),
        (lambda: Net(lambda m, x: m.b(torch.cat([x, m.a(x)], -1)), a=(2, 3), b=(5, 1)), "shortcut"),
        (lambda: three(lambda m, x: (m.b(h := m.a(x).relu()), m.c(h))), "two heads"),
        (lambda: three(lambda m, x: (y := m.a(x), y + x)), "shortcut leads to its output 2"),
        (lambda: three(lambda m, x: m.c(m.a(x) * m.b(x).sigmoid())), "branches"),
        (lambda: three(lambda m, x: m.b(m.a(x) + torch.randn(2))), "differently each time"),
        (lambda: three(lambda m, x: m.a(x) if x.sum() > 0 else m.b(x)), "change from one input"),
        (lambda: two(convolutional, conv=nn.Conv1d(1, 1, 1)), "Conv1d"),
        (lambda: two(lambda m, x: m.a(F.conv1d(x, torch.ones(1, 1, 1)))), "conv1d"),
        (lambda: two(lambda m, x: m.a(m.rnn(x)[0]), rnn=nn.LSTM(5, 2)), "LSTM"),
        (lambda: nn.Sequential(nn.Embedding(9, 2), nn.Linear(2, 1)), "Embedding"),
        (lambda: nn.Sequential(nn.Linear(2, 4), nn.GLU(), nn.Linear(2, 1)), "4 outputs .* into 2"),
        (lambda: nn.Sequential(nn.Linear(2, 3), nn.Linear(2, 1)), "cannot be multiplied"),
    ],
)
def test_what_is_no_chain_is_refused_with_advice_that_works(make, reason):
    model = make()
    with pytest.raises(ValueError, match=reason) as refusal:
        draw(model)
    assert eval(re.search(r"draw\(model.*\)", str(refusal.value))[0], {"draw": draw, "model": model}).texts


def test_a_convolution_is_named_even_if_no_guess_at_the_input_reaches_it():
    model = two(lambda m, x: m.a(m.conv(x.view(-1, 1, 28, 28))), conv=nn.Conv2d(1, 2, 3))
    with pytest.raises(ValueError, match="its Conv2d is no dense layer"):
        draw(model)


def test_any_shortcut_in_a_deep_chain_is_found():
    def forward(m, x):
        seen = [x]
        for k, layer in enumerate(m.layers, 1):
            seen.append(torch.relu(layer(seen[-1]) + (seen[m.start] if k == m.end else 0)))
        return seen[-1]

    layers = nn.ModuleList(nn.Linear(1, 1) for _ in range(6))
    assert as_spec(Net(forward, layers=layers, end=None)).sizes == [1] * 7
    for end in range(1, 7):
        for start in range(end):
            with pytest.raises(ValueError, match=f"shortcut goes around dense layer {end}"):
                as_spec(Net(forward, layers=layers, start=start, end=end))


@pytest.mark.filterwarnings("ignore")
def test_what_cannot_be_watched_is_refused_by_name():
    plain = nn.Sequential(nn.Linear(2, 1))
    for model, message in [
        (torch.jit.script(plain), "TorchScript"),
        (torch.ao.quantization.quantize_dynamic(plain), "quantized"),
        (nn.LazyLinear(2), "run the model once"),
        (nn.ReLU(), "no dense layer"),
        (two(lambda m, x: m.a(x), lock=threading.Lock()), "cannot be copied"),
    ]:
        with pytest.raises(ValueError, match=message):
            draw(model)


@pytest.mark.parametrize("row", [[1, 2, 3], np.ones((4, 2)), ["a", "b"]])
def test_a_wrong_input_is_blamed_and_not_the_model(row):
    with pytest.raises(ValueError, match="one input, with a number for each of 2"):
        draw(two(lambda m, x: m.b(m.a(x.view(-1, 2)))), activities=row)


def test_a_layer_that_can_be_negative_is_tinted_around_zero():
    model = nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 3), nn.Sigmoid(), nn.Linear(3, 1))
    assert as_spec(model).signed == [True, False, True]
