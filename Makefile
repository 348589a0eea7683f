PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q
REDIS_7 := .tools/redis-7.0/bin/redis-server
REDIS_8 := .tools/redis-8/bin/redis-server
VALKEY := .tools/valkey/bin/valkey-server
POSTGRESQL := .tools/postgresql/bin/postgres
GRPCURL := .tools/grpcurl/bin/grpcurl
ARCHIVE_TESTS := tests/services/archive $(wildcard tests/services/test_*archiv*.py tests/services/*/test_*archiv*.py)
VALKEY_TESTS := $(addprefix tests/,services/table/test_matches.py services/matchmaker/test_queue.py services/matchmaker/test_standings.py libs/serving/redis cli/hosting)
HOSTING_TESTS := $(addprefix tests/,cli/commands/test_up.py cli/commands/test_serve.py cli/commands/test_admin.py cli/hosting services/table/test_memory.py)
GATEWAY_TESTS := tests/services/gateway tests/clients/loadtest
TRAINER_TESTS := tests/trainer tests/services/test_practice.py
LOBBY_TESTS := tests/services/lobby tests/services/tournaments
LAYOUT_TESTS := tests/services $(addprefix --ignore tests/services/,gateway lobby tournaments table/test_memory.py)
ON_CLUSTER := BURA_REDIS_SERVER=$(REDIS_8) $(PYTEST) -n 2 --dist loadfile --redis-layout cluster
SLOW_TESTS := $(addprefix tests/,backups chaos compatibility/releases deploy examples oidc packaging redis_layouts services/coach/test_kernel.py)

.PHONY: run install test test-gateway test-hosting test-lobby test-kernel test-trainer test-compatibility test-training test-redis test-archive test-backups test-install chaos chaos-short bench lint api clean

run: install
	@exec $(BIN)/bura up --data "$${BURA_DATA:-.bura}" $(ARGS)

install: .venv/.installed

.venv/.installed: pyproject.toml uv.lock
	@$(PYTHON) scripts/install.py
	@touch $@

# Tests of services often wait, so a third worker pays even on two cores.
test: install
	$(PYTEST) -n 3 --dist loadfile $(addprefix --ignore ,$(SLOW_TESTS) $(GATEWAY_TESTS) $(HOSTING_TESTS) $(LOBBY_TESTS) $(TRAINER_TESTS) $(ARCHIVE_TESTS))

test-gateway: install
	$(PYTEST) -n 2 --dist loadfile $(GATEWAY_TESTS)

test-hosting: install
	$(PYTEST) -n 2 --dist loadfile $(HOSTING_TESTS)

test-lobby: install
	$(PYTEST) -n 2 --dist loadfile $(LOBBY_TESTS)

# Compiled code does not check its indexes unless it is told to.
test-kernel: install
	NUMBA_BOUNDSCHECK=1 $(PYTEST) --timeout 600 tests/services/coach/test_kernel.py tests/services/coach/test_advice.py

test-trainer: install
	$(PYTEST) -n 2 --dist loadfile $(TRAINER_TESTS)

# Beside the last release's own servers and client, and beside a tree with one more house rule.
test-compatibility: install
	$(PYTEST) -n 2 --dist loadfile tests/compatibility/releases

# By pip and not from the lock file, since pip can be pointed at PyTorch's build for CPUs.
test-training: install
	.tools/uv/bin/uv run -q --no-project --python $(BIN)/python --with "pip>=25.1" \
		python -m pip --python $(BIN)/python install -q --group training
	$(BIN)/mypy --exclude node_modules services/coach/training/*.py
	PYTHONPATH=services/coach $(PYTEST) --timeout 900 tests/services/coach/training/check_recipe.py

# The services' tests again on Sentinel and Cluster, and the ways to lose a move, on Redis 7.0 and 8
# and on Valkey. A worker keeps each shared deployment until it exits, and several idle Clusters
# starve two cores, so suites that have their own run apart.
test-redis: install $(REDIS_7) $(REDIS_8) $(VALKEY)
	BURA_REDIS_SERVER=$(REDIS_7) $(PYTEST) -n 3 --dist loadfile $(LAYOUT_TESTS) --redis-layout sentinel
	$(ON_CLUSTER) $(LAYOUT_TESTS)
	$(ON_CLUSTER) tests/services/lobby
	$(ON_CLUSTER) tests/services/tournaments
	BURA_REDIS_SERVER=$(REDIS_7) $(PYTEST) -n 2 tests/redis_layouts
	BURA_REDIS_SERVER=$(REDIS_8) $(PYTEST) -n 2 tests/redis_layouts
	BURA_REDIS_SERVER=$(VALKEY) $(PYTEST) -n 2 --dist loadfile tests/redis_layouts $(VALKEY_TESTS)

test-archive: install $(POSTGRESQL)
	$(PYTEST) -n 2 --dist loadfile --database sqlite $(ARCHIVE_TESTS)
	$(PYTEST) -n 2 --dist loadfile --database postgresql $(ARCHIVE_TESTS)

test-backups: install $(POSTGRESQL)
	$(PYTEST) -n 2 --dist loadfile tests/backups

test-install: install $(GRPCURL)
	PATH="$(CURDIR)/$(dir $(GRPCURL)):$$PATH" $(PYTEST) tests/packaging

chaos: install $(POSTGRESQL)
	$(BIN)/python -m tests.chaos $(ARGS)

chaos-short: install $(POSTGRESQL)
	$(PYTEST) -n 2 tests/chaos

# The floor, the table and the peer. ARGS names other benchmarks, or "all".
bench: export PATH := $(CURDIR)/.tools/nodejs/bin:$(PATH)
bench: install $(POSTGRESQL) benchmarks/peer/node_modules/.installed
	$(BIN)/python -m benchmarks $(or $(ARGS),cost)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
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

$(GRPCURL): | install
	@$(PYTHON) scripts/install.py grpcurl grpcurl

-include clients/web/web.mk deploy/deploy.mk

clean:
	rm -rf .venv .tools dist
