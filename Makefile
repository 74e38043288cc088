# Everything here needs only Go and make. docs/testing.md has the details.

# One setting for every build, so that all of them share compiled packages.
export CGO_ENABLED := 0

# $(call tool,NAME) is the path of a pinned program, which is built on first use.
tool = go run ./e2e/cmd/tool $(1)
# Puts the pinned helm on PATH for the command that follows.
with_helm = helm=$$($(call tool,helm)) && PATH="$$(dirname "$$helm"):$$PATH"
# golangci-lint's cache holds absolute paths, so checkouts that shared one would be shown each other's findings.
lint_cache = $${XDG_CACHE_HOME:-$$HOME/.cache}/muster/lint/$$(pwd | cksum | cut -d ' ' -f 1)
checksums = find . -type f ! -path './.git/*' ! -path './.cluster/*' ! -path './bin/*' ! -path './dist/*' -exec cksum {} + | sort

# Go's test cache cannot see that the muster binary has changed. Two clusters fit on two cores.
E2E_FLAGS := -vet=off -count=1 -p 2 -parallel 8 -timeout 30m
E2E ?= ./e2e/...
SEED ?= 2
BACKENDS := scheduler-plugins volcano kai native
# The packages whose clusters run the back end that MUSTER_TEST_BACKEND names.
SUITE ?= ./e2e/gang ./e2e/goodjobs ./e2e/explain ./e2e/defaulting
unit_packages = $$(go list ./... | grep -v /e2e/)

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help demo up down test test-full lint check-generated test-unit test-race test-e2e test-backends test-generated test-frameworks test-node stress bench generate image dist

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

demo: ## Show Muster at work: on a file, and then on a local cluster that starts and stops by itself
	@echo 'Compiling Muster.'
	@go run ./e2e/cmd/localcluster demo

up: ## Start the local cluster and leave it running; BACKEND picks a gang scheduler, and MUSTER_FLAGS go to "muster serve"
	@echo 'Compiling. The first run builds Kubernetes from source, which takes some minutes.'
	@MUSTER_TEST_BACKEND=$(BACKEND) go run ./e2e/cmd/localcluster up $(MUSTER_FLAGS)

down: ## Stop the local cluster
	@go run ./e2e/cmd/localcluster down

test: lint check-generated test-race test-e2e ## Run everything that CI runs

test-full: export MUSTER_TEST_FULL := 1
# "test" has run the suite on coscheduling by then.
test-full: BACKENDS := volcano kai native
test-full: test test-backends test-generated stress ## The same, and all that does not fit CI's time

lint: ## Run go vet and golangci-lint
	go vet ./...
	linter=$$($(call tool,golangci-lint)) && export GOLANGCI_LINT_CACHE="$(lint_cache)" && \
	"$$linter" run && cd e2e/tools/cluster && "$$linter" run

check-generated: ## Fail if "make generate" changes a file
	@before=$$($(checksums)) && $(MAKE) --no-print-directory generate && \
	stale=$$({ echo "$$before"; $(checksums); } | sort | uniq -u | cut -d ' ' -f 3- | sort -u) && \
	if [ -n "$$stale" ]; then printf 'These were out of date, and are now regenerated:\n%s\n' "$$stale"; exit 1; fi

test-unit: ## Run the tests that need no cluster
	$(with_helm) go test -vet=off $(unit_packages)

test-race: ## The same under the race detector, if there is the C compiler that it needs
	@if command -v "$$(go env CC)" >/dev/null; then \
		$(with_helm) CGO_ENABLED=1 go test -vet=off -race $(unit_packages); \
	else \
		echo 'There is no C compiler, so the tests run without the race detector.'; $(MAKE) --no-print-directory test-unit; \
	fi

test-e2e: ## Run the end-to-end tests; E2E=./e2e/gang picks a package
	@$(call tool) >/dev/null
	go test $(E2E_FLAGS) $(E2E)

test-backends: ## Run the gang tests on each real scheduler; BACKEND=kai picks one, and SUITE=./e2e/gang a package
	@failed=; for backend in $(or $(BACKEND),$(BACKENDS)); do \
		echo "Back end $$backend"; \
		MUSTER_TEST_FULL=1 MUSTER_TEST_BACKEND=$$backend go test $(E2E_FLAGS) $(SUITE) || failed="$$failed $$backend"; \
	done; \
	if [ -n "$$failed" ]; then echo "Failed on:$$failed"; exit 1; fi

test-generated: ## Run large samples of workloads and re-applies; SEED=7 draws others
	go test $(E2E_FLAGS) -v ./e2e/differential -workloads 2100 -seed $(SEED)
	go test $(E2E_FLAGS) ./e2e/goodjobs -all-kinds -per-kind 10 -seed $(SEED)

test-frameworks: ## Check the variables and the launcher rules against PyTorch, JAX and Open MPI, which you install
	MUSTER_TEST_FRAMEWORKS=1 go test -count=1 -run '^TestReal' ./internal/launcher
	MUSTER_TEST_FRAMEWORKS=1 go test $(E2E_FLAGS) ./e2e/frameworks

test-node: ## Run Muster's image and real training jobs on a real kubelet, unprivileged
	MUSTER_TEST_NODE=1 go test -vet=off -count=1 -v -timeout 60m ./e2e/node

stress: ## Run the long tests of bursts and hostile input
	MUSTER_TEST_STRESS=1 go test -vet=off -count=1 -v -timeout 60m ./e2e/stress

bench: ## Measure Muster beside its peers; BENCH_FLAGS=-h lists the options
	go run ./e2e/bench $(BENCH_FLAGS)

generate: ## Rewrite the generated code, manifests and docs
	$(with_helm) go generate ./...

image: ## Build the container image into dist/, or push it to IMAGE
	go run ./deploy/image $(if $(IMAGE),--push $(IMAGE))

dist: ## Build the release into dist/; URL is where its archives will be published
	$(with_helm) go run ./deploy/dist $(if $(URL),--url $(URL))
