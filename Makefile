PYTHON ?= python3
# Tests start thousands of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q
REDIS_7 := .tools/redis-7.0/bin/redis-server
REDIS_8 := .tools/redis-8/bin/redis-server
VALKEY := .tools/valkey/bin/valkey-server
POSTGRESQL := .tools/postgresql/bin/postgres
GRPCURL := .tools/grpcurl/bin/grpcurl
PGBOUNCER := .tools/pgbouncer/pgbouncer
COLLECTOR := .tools/rotel/rotel/rotel-agent
SELENE := .tools/selene/bin/selene
# pyproject.toml says what each marker means. A suite leaves out what only a release needs.
SUITES := extended or kernel or node or install or postgresql or failover or chaos or deploy
marked = $(PYTEST) --dist loadfile -m "($(1)) and not release"

.PHONY: run install test test-extended test-kernel test-node test-install test-postgresql test-redis test-release chaos chaos-short bench lint api clean

run: install
	@exec $(BIN)/bura up --data "$${BURA_DATA:-.bura}" $(ARGS)

install: .venv/.installed

.venv/.installed: pyproject.toml uv.lock
	@$(PYTHON) scripts/install.py
	@touch $@

# Tests of services often wait, so more workers than cores pay.
test: install
	$(call marked,not ($(SUITES))) -n 3 $(ARGS)

# In the folders' order, so that each worker starts a folder's servers once.
test-extended: install
	$(call marked,extended) -n 4 --no-loadscope-reorder $(ARGS)

# Compiled code does not check its indexes unless it is told to.
test-kernel: install
	NUMBA_BOUNDSCHECK=1 $(call marked,kernel) --timeout 600 $(ARGS)

test-node: node-tools
	$(call marked,node) -n 2 $(ARGS)

test-install: install $(GRPCURL) $(SELENE) $(COLLECTOR)
	PATH="$(CURDIR)/$(dir $(GRPCURL)):$$PATH" $(call marked,install) -n 2 --dist worksteal $(ARGS)

test-postgresql: install $(POSTGRESQL) $(PGBOUNCER)
	$(call marked,database or postgresql) -n 3 --database postgresql $(ARGS)

# On the oldest Redis that is supported, and in the layout that refuses the most.
test-redis: install $(REDIS_7)
	BURA_REDIS_SERVER=$(REDIS_7) $(call marked,redis_layout or failover) -n 4 --dist worksteal --redis-layout cluster $(ARGS)

chaos-short: install $(POSTGRESQL)
	$(call marked,chaos) -n 2 --dist worksteal $(ARGS)

# What product changes seldom break. PyTorch comes by pip, which can be pointed at its build for CPUs.
test-release: install $(POSTGRESQL) $(REDIS_8) $(VALKEY) test-browsers test-upgrade
	.tools/uv/bin/uv run -q --no-project --python $(BIN)/python --with "pip>=25.1" \
		python -m pip --python $(BIN)/python install -q --group training
	$(BIN)/mypy --exclude node_modules tools/training/*.py
	$(PYTEST) -m "release and not deploy" -n 2 --dist worksteal
	BURA_REDIS_SERVER=$(REDIS_8) $(call marked,redis_layout or failover) -n 4 --dist worksteal --redis-layout sentinel
	BURA_REDIS_SERVER=$(VALKEY) $(call marked,redis_layout or failover) -n 4 --dist worksteal

chaos: install $(POSTGRESQL)
	$(BIN)/python -m tests.chaos $(ARGS)

# The floor, the table and the peer. ARGS names other benchmarks, or "all".
bench: export PATH := $(CURDIR)/.tools/nodejs/bin:$(PATH)
bench: install $(POSTGRESQL) benchmarks/peer/node_modules/.installed
	$(BIN)/python -m benchmarks $(or $(ARGS),cost)

lint: install $(SELENE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/check_lua.py
	$(BIN)/python -m bura_words.check
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/python scripts/generate_api.py --check
	$(BIN)/python scripts/check_lock.py

api: install
	$(BIN)/python scripts/generate_api.py

$(REDIS_7): | install
	@$(PYTHON) scripts/install.py redis-7.0 "redis-server=7.0"

$(REDIS_8): | install
	@$(PYTHON) scripts/install.py redis-8 "redis-server=8"

$(VALKEY): | install
	@$(PYTHON) scripts/install.py valkey "valkey-server=9"

$(POSTGRESQL): | install
	@$(PYTHON) scripts/install.py postgresql "postgresql=17"

$(PGBOUNCER):
	@scripts/fetch-pgbouncer.sh $@

$(SELENE): | install
	@$(PYTHON) scripts/install.py selene "selene=0.29"

# An OpenTelemetry collector, as its makers publish it.
$(COLLECTOR): | install
	@.tools/uv/bin/uv pip install -q --python $(BIN)/python --target .tools/rotel rotel==0.0.1a15

$(GRPCURL): | install
	@$(PYTHON) scripts/install.py grpcurl grpcurl

-include clients/web/web.mk deploy/deploy.mk
test-node: export PATH := $(subst $() ,:,$(WEB_TOOLS)):$(PATH)

clean:
	rm -rf .venv .tools dist
