# The web table and the examples. Only these targets need Node: the build is committed.

WEB := clients/web
WEB_BUILD := services/gateway/bura_gateway/static
TS_EXAMPLE := examples/typescript
NODE := $(if $(shell command -v npm),,.tools/nodejs/bin/npm)
JQ := $(if $(shell command -v jq),,.tools/jq/bin/jq)
GECKODRIVER := $(if $(shell command -v geckodriver),,.tools/geckodriver/bin/geckodriver)
WEB_TOOLS := $(abspath $(dir $(NODE) $(JQ) $(GRPCURL) $(GECKODRIVER)) $(WEB)/node_modules/.bin $(BIN))

.PHONY: web test-web test-browsers node-tools bench-calls bench-bystanders web-stubs lint-web

web test-web test-browsers bench-calls bench-bystanders web-stubs lint-web %/node_modules/.installed: \
	export PATH := $(subst $() ,:,$(WEB_TOOLS)):$(PATH)

# After a change to clients/web or proto/.
web: web-stubs
	cd $(WEB) && biome check --write && vite build && vite build -c console.config.ts
	$(BIN)/python scripts/generate_reference.py

lint-web: web-stubs
	@! grep -l '"resolved"' $(WEB)/package-lock.json $(TS_EXAMPLE)/package-lock.json || \
		{ echo "That lock file names a registry. Lock again with its .npmrc in place."; exit 1; }
	cd $(WEB) && biome ci --error-on-warnings . $(addprefix ../../,$(wildcard $(TS_EXAMPLE)/*.ts examples/*.mjs))
	tsc -p $(WEB) && tsc -p $(TS_EXAMPLE)
	cd $(WEB) && vite build --logLevel warn --outDir node_modules/.fresh
	cd $(WEB) && vite build -c console.config.ts --logLevel warn --outDir node_modules/.fresh
	@diff -rq $(WEB)/node_modules/.fresh $(WEB_BUILD) || \
		{ echo "The web table's build is out of date. Run: make web"; exit 1; }
	$(BIN)/python scripts/generate_reference.py --check

# The unit tests and the tests in Chromium. ARGS go to Playwright: ARGS="--project unit".
test-web: lint-web
	$(WEB)/install-chromium.sh
	cd $(WEB) && playwright test $(ARGS)

# The committed build in Firefox and WebKitGTK, which has no headless mode.
test-browsers: install $(WEB)/node_modules/.installed $(GECKODRIVER)
	$(WEB)/install-browsers.sh
	cd $(WEB) && xvfb-run -a -s "-screen 0 1600x1100x24" playwright test -c tests/browsers $(ARGS)

# What tests/examples and tests/oidc run. They need WEB_TOOLS on their PATH.
node-tools: web-stubs $(GRPCURL) $(JQ)

bench-calls: install $(WEB)/node_modules/.installed
	$(BIN)/python -m benchmarks.worst_cpu $(ARGS)

bench-bystanders: install $(WEB)/node_modules/.installed
	$(BIN)/python -m benchmarks.bystanders $(ARGS)

web-stubs: install $(WEB)/node_modules/.installed $(TS_EXAMPLE)/node_modules/.installed
	cd $(WEB) && buf generate
	cd $(TS_EXAMPLE) && npm run --silent generate

%/node_modules/.installed: %/package.json %/package-lock.json | $(NODE)
	cd $* && npm ci --no-audit --no-fund --ignore-scripts
	@touch $@

.tools/nodejs/bin/npm: | install
	@$(PYTHON) scripts/install.py nodejs "nodejs>=22"

.tools/jq/bin/jq: | install
	@$(PYTHON) scripts/install.py jq jq

.tools/geckodriver/bin/geckodriver: | install
	@$(PYTHON) scripts/install.py geckodriver geckodriver
