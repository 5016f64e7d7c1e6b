"""Lesson 11's recipe, taken from the notebook, on tables as people save them."""

import ast
import csv
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LinearRegression

from nnviz import Network, datasets

LESSON = Path(__file__).parents[2] / "notebooks" / "11_handwritten_digits.ipynb"
INPUTS = ["alcohol", "color intensity", "proline"]


@pytest.fixture(scope="module")
def recipe():
    """The lesson's imports and functions, without its experiments."""
    cells = [cell.source for cell in nbformat.read(LESSON, as_version=4).cells if cell.cell_type == "code"]
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
    statements = [node for node in ast.parse("\n".join(cells)).body if isinstance(node, kinds)]
    names = {}
    exec(compile(ast.Module(statements, []), LESSON.name, "exec"), names)
    return SimpleNamespace(**names)


@pytest.fixture(scope="module")
def wines():
    table, grapes = load_wine(return_X_y=True, as_frame=True)
    table = table.rename(columns={"color_intensity": "color intensity"})[INPUTS]
    table["grape"] = grapes.map({0: "Barolo, old", 1: "Grignolino", 2: "Rosé"})
    return table.iloc[::4].reset_index(drop=True)


@pytest.fixture(scope="module")
def expected(recipe, wines):
    return recipe.learn_table(wines, "grape", INPUTS, "class")


@pytest.fixture
def learn_file(recipe, tmp_path):
    def learn(content, **options):
        file = tmp_path / "table.csv"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return recipe.learn_table(recipe.read_table(file, **options), "grape", INPUTS, "class")

    return learn


def saved(table, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def with_cell(table, column, value):
    table = table.astype(object)
    table.loc[7, column] = value
    return table


SAME = {
    "commas": saved,
    "semicolons": lambda table: saved(table, sep=";"),
    "tabs": lambda table: saved(table, sep="\t"),
    "spaces after commas": lambda table: saved(table, sep=";", quoting=csv.QUOTE_NONNUMERIC).replace(
        ";", ", "
    ),
    "Excel on Windows": lambda table: saved(table, lineterminator="\r\n").encode("utf-8-sig"),
    "everything quoted": lambda table: saved(table, quoting=csv.QUOTE_ALL),
    "row numbers": lambda table: saved(table, index=True),
    "columns reversed": lambda table: saved(table.iloc[:, ::-1]),
    "a column of notes with gaps": lambda table: saved(with_cell(table.assign(note=None), "note", "corked")),
    "empty rows at the end": lambda table: saved(table) + ",,,\n\n",
    "a comma after each row": lambda table: saved(table).replace("\n", ",\n").replace("grape,", "grape"),
    "spaces around names": lambda table: saved(table.rename(columns=" {} ".format)),
    "a space after a label": lambda table: saved(table).replace("Rosé", "Rosé ", 1),
    "a separate accent": lambda table: saved(table).replace("é", "e\u0301", 1),
}
# Each has the words of its message, and the options that the message suggests.
MENDABLE = {
    "a title": (lambda table: "Wines of 1991\n" + saved(table), "skiprows=1", {"skiprows": 1}),
    "a title in a cell": (lambda table: "Wines;;;\n" + saved(table, sep=";"), "skiprows=1", {"skiprows": 1}),
    "a title and a gap": (lambda table: "Wines\n\n" + saved(table), "skiprows=1", {"skiprows": 2}),
    "decimal commas": (lambda table: saved(table, sep=";", decimal=","), 'decimal=","', {"decimal": ","}),
    "old Windows text": (lambda table: saved(table).encode("cp1252"), "encoding=", {"encoding": "cp1252"}),
    "UTF-16": (lambda table: saved(table, sep="\t").encode("utf-16"), "encoding=", {"encoding": "utf-16"}),
}
REFUSED = {
    "an empty cell": (lambda table: saved(with_cell(table, "proline", None)), "'proline' is empty.*row 7"),
    "an empty label": (lambda table: saved(with_cell(table, "grape", None)), "'grape' is empty.*row 7"),
    "a blank label": (lambda table: saved(with_cell(table, "grape", " ")), "'grape' is empty.*row 7"),
    "a word": (lambda table: saved(with_cell(table, "alcohol", "?")), r"'alcohol' has '\?' in row 7"),
    "infinity": (lambda table: saved(with_cell(table, "alcohol", np.inf)), "'alcohol' has 'inf' in row 7"),
    "a misspelled label": (lambda table: saved(with_cell(table, "grape", "rose")), "'rose' has fewer than"),
    "a row of totals": (lambda table: saved(table) + "580,220,33000,Total\n", "'Total' has fewer than"),
    "a cell too many": (lambda table: saved(table) + "13,5,1,065,Rosé\n", "a cell too many"),
    "a missing column": (lambda table: saved(table.drop(columns="proline")), "no column 'proline'"),
    "no header": (lambda table: saved(table, header=False), "no column 'grape'"),
    "few rows": (lambda table: saved(table.iloc[::5]), "at least 20 rows"),
}


def assert_same(result, expected):
    assert result[1] == expected[1] == ["Barolo, old", "Grignolino", "Rosé"]
    assert np.allclose(result[0].parameters, expected[0].parameters)


@pytest.mark.parametrize("form", SAME)
def test_ordinary_forms_give_the_same_network(learn_file, wines, expected, form):
    assert_same(learn_file(SAME[form](wines)), expected)


@pytest.mark.parametrize("form", MENDABLE)
def test_the_fix_that_a_message_suggests_works(learn_file, wines, expected, form):
    write, words, options = MENDABLE[form]
    with pytest.raises(ValueError, match=words):
        learn_file(write(wines))
    assert_same(learn_file(write(wines), **options), expected)


def test_none_is_a_class_and_na_can_be_one(learn_file, wines):
    assert "None" in learn_file(saved(wines).replace("Rosé", "None"))[1]
    content = saved(wines).replace("Rosé", "NA")
    with pytest.raises(ValueError, match="na_values="):
        learn_file(content)
    assert "NA" in learn_file(content, na_values=[""])[1]


@pytest.mark.parametrize("form", REFUSED)
def test_a_faulty_file_gets_a_message_that_names_the_cause(learn_file, wines, form):
    write, words = REFUSED[form]
    with pytest.raises(ValueError, match=words):
        learn_file(write(wines))


@pytest.mark.parametrize(
    "target, inputs, kind, words",
    [
        ("alcohol", ["proline"], "class", 'kind="quantity"'),
        ("grape", INPUTS, "quantity", 'kind="class"'),
        ("alcohol", ["grape"], "quantity", "get_dummies"),
        ("alcohol", INPUTS, "quantity", "without the target"),
        ("grape", "alcohol", "class", "a list of column names"),
        ("grape", INPUTS, "classes", '"class" or "quantity"'),
    ],
)
def test_a_mistaken_call_names_its_fix(recipe, wines, target, inputs, kind, words):
    with pytest.raises(ValueError, match=words):
        recipe.learn_table(wines, target, inputs, kind)


@pytest.mark.parametrize("numbering", [np.arange(45), 1001 + np.arange(45.0), -(np.arange(45) ** 2)])
def test_row_numbers_are_refused_under_any_name(recipe, wines, numbering):
    with pytest.raises(ValueError, match="'sample' looks like a row number"):
        recipe.learn_table(wines.assign(sample=numbering), "grape", ["alcohol", "sample"], "class")


def test_row_numbers_are_refused_after_shuffling_and_dropping_rows(recipe, wines):
    table = wines.reset_index().sample(frac=0.8, random_state=0)
    with pytest.raises(ValueError, match="'index' looks like a row number"):
        recipe.learn_table(table, "grape", ["alcohol", "index"], "class")


def test_the_network_matches_columns_by_name(expected, wines):
    net, classes = expected
    assert np.array_equal(net.predict(wines.iloc[:, ::-1]), net.predict(wines[INPUTS].to_numpy()))
    assert np.mean(np.array(classes)[net.predict(wines).argmax(axis=1)] == wines["grape"]) > 0.8
    with pytest.raises(ValueError, match="proline"):
        net.predict(wines.drop(columns="proline"))
    with pytest.raises(ValueError):
        net.predict([13.0])


def test_units_make_no_difference_and_the_table_is_untouched(recipe, wines, expected):
    other = wines.assign(proline=wines["proline"] / 1e6, alcohol=wines["alcohol"] * 1e3 + 1e7 + 0.5)
    before = other.copy()
    net, _ = recipe.learn_table(other, "grape", INPUTS, "class")
    assert np.allclose(net.predict(other), expected[0].predict(wines), atol=1e-6)
    assert other.equals(before)


def test_words_flags_and_constant_columns_can_be_inputs(recipe, wines):
    table = pd.get_dummies(wines.assign(bottle=0.1), columns=["grape"])
    net, _ = recipe.learn_table(table, "alcohol", table.columns.drop("alcohol"), "quantity")
    assert np.abs(net.predict(table)[:, 0] - table["alcohol"]).mean() < 0.6


def test_a_quantity_is_learned_about_as_well_as_by_least_squares(recipe, capsys):
    table = load_diabetes(as_frame=True, scaled=False).frame
    inputs = list(table.columns.drop("target"))
    net, classes = recipe.learn_table(table, "target", inputs, "quantity")

    training, _, (X, t) = datasets.split(table[inputs].to_numpy(), table[["target"]].to_numpy(), 0.2, 0.2)
    miss, baseline = np.abs(net.predict(X) - t).mean(), np.abs(training[1].mean() - t).mean()
    assert classes == [] and miss < 1.15 * np.abs(LinearRegression().fit(*training).predict(X) - t).mean()
    printed = capsys.readouterr().out
    assert f"Off by {miss:.3g} " in printed and f"is off by {baseline:.3g}." in printed


@pytest.mark.parametrize(
    "target, kind, left_over",
    [("grape", "class", []), ("alcohol", "quantity", []), ("alcohol", "quantity", ["another", "network's"])],
)
def test_the_lessons_cells_keep_a_network_for_tomorrow(recipe, wines, tmp_path, target, kind, left_over):
    cells = [cell.source for cell in nbformat.read(LESSON, as_version=4).cells if cell.cell_type == "code"]
    (load,) = [cell for cell in cells if "np.load(" in cell]
    net, classes = recipe.learn_table(wines, target, INPUTS[1:], kind)
    classes = classes or left_over

    recipe.keep(tmp_path / "taster.npz", net, classes)
    tomorrow = {"np": np, "Network": Network, "file": tmp_path / "taster.npz"}
    exec(load, tomorrow)
    assert tomorrow["classes"] == classes
    assert np.array_equal(tomorrow["restored"].predict(wines), net.predict(wines))
