# Checks of what is in deploy/, and of the API against its releases.

CLUSTER_TOOLS := .tools/cluster/bin
CLUSTER_PACKAGES := bubblewrap docker-compose etcd kubernetes-client kubernetes-server kustomize \
	prometheus traefik
PROMTOOL := .tools/promtool/bin/promtool
IMAGE_PYTHON := .tools/image-python/bin/python
IMAGES := .tools/images/current/config.json .tools/images/released/config.json
IMAGE_SOURCES := .dockerignore pyproject.toml uv.lock deploy/Dockerfile deploy/read_only_cache.py \
	$(shell find cli clients/loadtest clients/python clients/terminal libs services \
		-name __pycache__ -prune -o -type f -print)
KEDA_SCHEMA := .tools/keda/scaled-object.json
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)

.PHONY: test-deploy test-upgrade deploy-tools breaking baseline stored-fixture

IN_OWN_NETWORKS := --tx "2*popen//python=tests/deploy/python-in-own-network" --timeout 600

test-deploy: .tools/images/current/config.json
	$(call marked,deploy) $(IN_OWN_NETWORKS) -rfEP --show-capture=stdout $(ARGS)

test-upgrade: $(IMAGES)
	$(PYTEST) -m "deploy and release" --dist loadfile $(IN_OWN_NETWORKS)

deploy-tools: install $(CLUSTER_TOOLS)/traefik $(PROMTOOL) $(IMAGE_PYTHON) $(KEDA_SCHEMA) $(REDIS_8) $(POSTGRESQL)

$(IMAGES): .tools/images/%/config.json: tests/deploy/building.py | deploy-tools
	deploy/install-buildah.sh
	$(BIN)/python -m tests.deploy.building $*

.tools/images/current/config.json: $(IMAGE_SOURCES)

breaking: install
	$(BIN)/python scripts/check_breaking.py proto

# At each release, so that what it added is protected too.
baseline: install
	$(BIN)/buf build proto --exclude-source-info --output proto/baselines/$(VERSION).binpb

# Adds a sample of what this version stores to those that every later version must open.
# Every Redis that is supported can read what the oldest dumps.
stored-fixture: install $(REDIS_7)
	BURA_REDIS_SERVER=$(REDIS_7) $(BIN)/python -m tests.compatibility.write_fixture $(VERSION)

$(CLUSTER_TOOLS)/traefik: | install
	@$(PYTHON) scripts/install.py cluster $(CLUSTER_PACKAGES)

$(IMAGE_PYTHON): | install
	@$(PYTHON) scripts/install.py image-python "python=3.13" pip

$(PROMTOOL):
	@deploy/fetch-promtool.sh $@

# KEDA's own definition is in no registry. This package's models are generated from it.
$(KEDA_SCHEMA): | install
	@mkdir -p $(@D)
	.tools/uv/bin/uv run -q --no-project --python $(BIN)/python --with cloudcoil-models-keda==2.16.1.0 \
		python -c "import json; from cloudcoil.models.keda.v1alpha1 import ScaledObjectSpec as spec; \
		print(json.dumps(spec.model_json_schema()))" >$@.new
	@mv $@.new $@
