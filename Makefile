# Each target sets up what it needs in .venv. book/publishing.md describes them, and
# gives the plain commands for a machine without make.

PYTHON ?= python3
BIN := .venv/bin
SOURCES := _config.yml _toc.yml \
	$(shell find book notebooks data pulib -type f -not -path '*/.*' -not -name '*.pyc' -not -name '* *')
BUILD := $(BIN)/jupyter-book build . --warningiserror --keep-going

# Notebooks run in .venv's kernel, whatever other kernels the user has.
export PATH := $(CURDIR)/$(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1
unexport JUPYTER_PATH

.PHONY: book test lab slides pdf check browser-test student-test release-check clean latex
.NOTPARALLEL:

book: .venv/book-ready
	rm -rf _build/html _build/jupyter_execute _build/book-built
	$(BUILD) --all
	touch _build/book-built

test: .venv/dev-ready
	$(BIN)/python -m pytest

lab: .venv/book-ready
	$(BIN)/jupyter lab

slides: _build/book-built
	$(BIN)/python tools/slides.py

pdf: latex _build/book-built
	$(BUILD) --builder latex
	cd _build/latex && latexmk -pdf -silent -halt-on-error pulib-book.tex
	@echo "The book is in _build/latex/pulib-book.pdf"

check: .venv/dev-ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

browser-test: .venv/dev-ready slides
	$(BIN)/python -m pytest tests/built --ignore=tests/built/test_student_copy.py

student-test: .venv/dev-ready
	$(BIN)/python -m pytest tests/built/test_student_copy.py

release-check: .venv/dev-ready
	$(BIN)/python tools/release_check.py

clean:
	rm -rf _build dist .mypy_cache .pytest_cache .ruff_cache .hypothesis

latex:
	@command -v latexmk >/dev/null && command -v pdflatex >/dev/null || { \
	  echo "The PDF needs LaTeX, with pdflatex and latexmk. On Debian or Ubuntu:"; \
	  echo "  apt install latexmk tex-gyre texlive-fonts-recommended texlive-latex-extra"; \
	  exit 1; }

# The slides and the PDF reuse the notebooks as the last `make book` ran them.
_build/book-built: .venv/book-ready $(SOURCES)
	$(MAKE) book

.venv/book-ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"Python 3.11 or later is needed. Name one with: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[book]"
	touch $@

.venv/dev-ready: requirements-dev.txt .venv/book-ready
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
