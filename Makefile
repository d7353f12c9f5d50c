PYTHON ?= python3
BIN := .venv/bin

# A sourced ROS install and the rclpy wheels must not be mixed.
ifdef ROS_DISTRO
  EXTRAS := view,bus,test
  VENV_OPTIONS := --system-site-packages
else
  EXTRAS := view,bus,test,ros
endif
INSTALLED := .venv/installed-$(or $(ROS_DISTRO),wheels)
PIP_INSTALL := $(BIN)/python -m pip install --quiet --use-pep517 --constraint constraints.txt --editable
COMPILE := $(BIN)/python -m grasp_cert.certificate.warm_up

.PHONY: install demo test test-in-real-time test-the-rest lint docs bench firmware lock

install: $(INSTALLED)

$(INSTALLED): setup.py constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 10) or sys.exit("grasp_cert needs Python 3.10 or later; try make PYTHON=python3.12")'
	test -e $@ || $(PYTHON) -m venv --clear $(VENV_OPTIONS) .venv
	touch .venv/COLCON_IGNORE
	$(PIP_INSTALL) ".[$(EXTRAS)]"
	$(COMPILE)
	touch $@

demo: install
	@$(BIN)/grasp-cert demo $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A sourced ROS install brings pytest plugins of its own, made for an older pytest.
PYTEST := env OPENBLAS_NUM_THREADS=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/pytest -p xdist.plugin --durations 10

# These run in real time and mostly wait, so the rest runs beside them at the lowest priority.
REAL_TIME := test/ros test/hardware/drivers/test_ports.py

test: install
ifdef ARGS
	$(PYTEST) $(ARGS)
else
	@$(COMPILE)
	@$(MAKE) --no-print-directory --jobs 2 --keep-going --output-sync test-in-real-time test-the-rest
endif

test-in-real-time:
	$(PYTEST) $(REAL_TIME)

test-the-rest:
	chrt --idle 0 $(MAKE) --no-print-directory lint
	chrt --idle 0 $(PYTEST) --numprocesses auto --maxprocesses 4 --dist worksteal \
		$(addprefix --ignore ,$(REAL_TIME))

# The site's tools are installed apart, so that `make demo` does not wait for them.
.venv/installed-docs: $(INSTALLED)
	$(PIP_INSTALL) ".[docs]"
	touch $@

# Builds the manual into site/. Any warning, such as a broken link or anchor, fails the build.
docs: .venv/installed-docs
	$(BIN)/mkdocs build --strict $(ARGS)

bench: install
	$(BIN)/python -m benchmarks $(ARGS)

firmware:
	$(MAKE) -C firmware sketch

# Needs uv. Run it after changing the requirements in setup.py.
lock:
	uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate \
		--extra view --extra bus --extra test --extra ros --extra docs \
		--output-file constraints.txt setup.py
