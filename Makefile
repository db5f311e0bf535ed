# ARGS passes flags or names to a target's program: make check ARGS="--level full".
.DEFAULT_GOAL := help
.PHONY: help check test shaders isa amd lint

REQUIRE := scripts/require.sh
GLSL_TOOLS ?= build/tools/glsl
LINT_VERSION := 2.15.0
GOLANGCI_LINT ?= build/tools/$(LINT_VERSION)/golangci-lint

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

check: ## Build vkblas-check and validate this machine's best device
	@$(REQUIRE) loader driver
	CGO_ENABLED=0 go build -o build/vkblas-check ./cmd/vkblas-check
	build/vkblas-check $(ARGS)

test: ## Run every test under the Vulkan validation layer
	@$(REQUIRE) loader driver layer headers gcc g++ gfortran clang cmake glslang pkg-config python3
	VKBLAS_VALIDATION=core go test -count=1 -timeout 30m -tags toolchain $(ARGS) ./...

shaders: $(GLSL_TOOLS) ## Rebuild the modules in spirv/ that no longer match shaders/
	PATH="$(CURDIR)/$(GLSL_TOOLS)/bin:$$PATH" go run ./internal/shadergen

# Cooperative matrices of bf16 need glslang 15.3, which is newer than most distributions'.
build/tools/glsl:
	@command -v micromamba >/dev/null || { echo 'Please install micromamba; or run `make shaders GLSL_TOOLS=` with glslang 15.3 and its spirv-tools on the PATH.'; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --channel conda-forge glslang spirv-tools

isa: ## Check the code that RADV generates for AMD GPUs; needs no card
	@$(REQUIRE) loader radv layer
	go run ./internal/isa $(ARGS)
	scripts/newer-mesa.sh build/tools/mesa
	go run ./internal/isa -mesa build/tools/mesa -family navi31 -kernel ^gemm_matrix/ $(filter -require,$(ARGS))

amd: ## Run that code on simulated Radeons, and count what it does; needs no card
	@$(REQUIRE) loader radv
	scripts/newer-mesa.sh build/tools/mesa
	go run ./internal/radeon/amd -newer "$$(ls -d build/tools/mesa 2>/dev/null)" $(ARGS)

lint: $(GOLANGCI_LINT) ## Run go vet and golangci-lint
	go vet -tags toolchain ./...
	$(GOLANGCI_LINT) run ./...

build/tools/%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$*

-include cmd/libvkblas/lib.mk
