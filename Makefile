NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
# The first Python on the path that is new enough. `make lab PYTHON=...` names another.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c '$(NEW_ENOUGH)' 2>/dev/null && break; name=python3; done; echo $$name)
RUN := .venv/bin/python -m

.PHONY: lab test lint notebooks pictures html bench frameworks colab-pins venv

lab: .venv/.course
	$(RUN) jupyterlab --allow-root notebooks/01_single_neuron.ipynb --ServerApp.root_dir=. $(LAB_FLAGS)

test: .venv/.test
	OPENBLAS_NUM_THREADS=1 $(RUN) pytest -n 2

lint: .venv/.test
	$(RUN) ruff check .
	$(RUN) ruff format --check nnviz tests tools
	$(RUN) mypy
	$(RUN) deno lint --permit-no-files nnviz tools tests

colab-pins: .venv/.course
	$(RUN) tools.colab_pins

notebooks: .venv/.course
	$(RUN) tools.refresh

pictures: .venv/.course
	$(RUN) tools.animation

html: .venv/.site
	$(RUN) tools.website build/html

bench: .venv/.bench
	$(RUN) tools.bench $(ONLY)

frameworks: .venv/.frameworks

# Makes .venv, unless it is there already with pip and a Python that is new enough.
venv:
	@if ! .venv/bin/python -c 'import pip; $(NEW_ENOUGH)' 2>/dev/null; then \
		if ! "$(PYTHON)" -c '$(NEW_ENOUGH)'; then \
			echo "The course needs Python 3.11 or newer, which $(PYTHON) is not." >&2; \
			echo "Install one from python.org and try again, or name it: make PYTHON=/path/to/python3.12" >&2; \
			exit 1; \
		fi; \
		"$(PYTHON)" -m venv --clear .venv; \
	fi

# One stamp for each extra in pyproject.toml, so that each is installed once.
.venv/.course .venv/.site .venv/.test .venv/.frameworks .venv/.bench: .venv/.%: pyproject.toml | venv
	$(RUN) pip install -e ".[$*]"
	touch $@
