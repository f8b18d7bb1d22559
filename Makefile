# The reference CPython, the packages that are tested and the linters are installed under TOOLS, unless their variables name others.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/subpy-dev
CPYTHON ?= $(TOOLS)/cpython/bin/python3.14
PACKAGES ?= $(TOOLS)/site-packages
STACK ?= $(TOOLS)/stack
PYDANTIC212 ?= $(TOOLS)/pydantic212
GOLANGCI_LINT ?= $(TOOLS)/linters/bin/golangci-lint
RUFF ?= $(TOOLS)/linters/bin/ruff
MYPY ?= $(TOOLS)/linters/bin/mypy

# Only the race detector needs cgo.
export CGO_ENABLED = 0

CONCURRENT = ./runtime ./pyhttp ./interp ./ceval ./finder ./idcache ./importlock ./loader ./internal/actor ./internal/host/...

PLATFORMS = linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

.PHONY: build dist cross test test-plain test-arm64 lint conform bench profile load soak generate wasm

build:
	go build -o bin/subpy ./cmd/subpy

# A release archive for each platform.
dist: $(PLATFORMS:%=dist/subpy-%.tar.gz)

dist/subpy-%.tar.gz: FORCE
	rm -rf dist/subpy-$*
	$(for-platform) go build -trimpath -ldflags='-s -w' -o dist/subpy-$*/subpy ./cmd/subpy
	cp -R README.md CHANGELOG.md docs dist/subpy-$*
	tar -C dist -czf $@ subpy-$*
	rm -r dist/subpy-$*

# Shows that the other platforms build. Without optimisation that takes half as long.
cross: build $(filter-out cross-$(shell go env GOOS)-$(shell go env GOARCH),$(PLATFORMS:%=cross-%))

cross-%: FORCE
	$(for-platform) go build -pgo=off -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' -o /dev/null ./cmd/subpy

for-platform = GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*))

FORCE:

# Vetting is left to lint, since it would analyse everything three more times. The slowest packages start first, so that no core idles at the end.
test: test-plain
	CGO_ENABLED=1 go test -vet=off -race -short $(CONCURRENT)

test-plain:
	go test -vet=off -pgo=off ./runtime ./...
	go test -C examples/prometheus -vet=off ./...

# Needs qemu-user. The race detector cannot run there: it wants 48 bits of address, and an amd64 process has 47.
test-arm64:
	GOARCH=arm64 GOFLAGS="$$(go env GOFLAGS) -timeout=3h" conform/with-arm64 $(MAKE) test-plain

lint: $(GOLANGCI_LINT) $(RUFF) $(MYPY)
	go vet -pgo=off -tags conform ./...
	$(GOLANGCI_LINT) run --build-tags conform ./...
	cd examples/prometheus && go vet ./... && $(GOLANGCI_LINT) run ./...
	$(RUFF) check .
	$(MYPY)
	cd interp/testdata && $(MYPY) --config-file= --cache-dir=/dev/null --strict shop.pyi uses_shop.py

# CPYTHON_TESTS names the folder of CPython's test package. SUITE holds arguments for conform/suite.
conform: build $(CPYTHON) $(PACKAGES) $(STACK) $(PYDANTIC212)
	CPYTHON=$(CPYTHON) PACKAGES=$(abspath $(PACKAGES)) STACK=$(abspath $(STACK)) PYDANTIC212=$(abspath $(PYDANTIC212)) SUBPY=$(CURDIR)/bin/subpy \
		go test -count=1 -vet=off -timeout 30m -tags conform $(if $(filter -quick,$(SUITE)),-short) -v ./conform
	$(if $(SUITE),,go test -vet=off ./interp -walkalways)
	CPYTHON=$(CPYTHON) go run ./conform/suite $(SUITE)

# Needs wrk, and what the target wasm needs. BENCH holds arguments for the command in bench.
bench: build $(CPYTHON) $(PACKAGES) $(STACK) $(TOOLS)/servers/gunicorn $(TOOLS)/servers/uvicorn
	go build -pgo=off -o bin/host ./bench/host
	PYTHONPATH=$(abspath $(PACKAGES)):$(TOOLS)/servers PYTHONDONTWRITEBYTECODE= STACK=$(abspath $(STACK)) \
		go run ./bench -cpython $(CPYTHON) -subpy bin/subpy -host bin/host $(BENCH)

# Renews the profile that guides the compiler when it builds the command.
profile: $(PACKAGES) $(STACK)
	go build -pgo=off -o bin/subpy ./cmd/subpy
	PYTHONPATH=$(abspath $(PACKAGES)):$(abspath $(STACK)) PYTHONDONTWRITEBYTECODE= \
		bench/profile.sh bin/subpy cmd/subpy/default.pgo bench/programs/*.py conform/testdata/packages/*.py bench/cores/pydantic_core_times.py

# Needs wrk and curl.
load: build
	pyhttp/testdata/load.sh bin/subpy

# The long checks to run before a release. SOAK is the time of each fuzzer, and of the load on import.
SOAK ?= 5m

soak: load
	CGO_ENABLED=1 go run -pgo=off -race ./cmd/subpy stress --load $(SOAK)
	conform/fuzz-all $(SOAK)

# Needs clang with its run-time library for wasm32, lld and wasi-libc. The sysroot is where Debian puts the last.
WASI_SYSROOT ?= /usr

wasm: examples/wasm/editdistance/_kernel.wasm

%.wasm: %.c
	clang --target=wasm32-wasi --sysroot=$(WASI_SYSROOT) -mexec-model=reactor -O2 -s -o $@ $<

generate:
	go run ./internal/tools/pygen

$(TOOLS)/cpython/bin/python3.14:
	micromamba create --yes --quiet --prefix $(TOOLS)/cpython --channel conda-forge 'python=3.14.6=*_cp314'

# Without their C extensions, packages take the same paths on both interpreters.
$(TOOLS)/site-packages: conform/testdata/packages/packages.txt
	rm -rf $@ $@.env
	micromamba create --yes --quiet --prefix $@.env --override-channels --channel conda-forge --no-pyc --file $< 'python=3.14.6=*_cp314'
	find $@.env/lib/python3.14/site-packages -name '*.so' -delete
	mv $@.env/lib/python3.14/site-packages $@
	rm -rf $@.env
	touch $@

# These keep their compiled files: CPython runs them, and subpy stands in for them. The libraries that they link to stay beside them.
$(TOOLS)/stack: conform/testdata/stack/packages.txt
	rm -rf $@ $@.env
	micromamba create --yes --quiet --prefix $@.env --override-channels --channel conda-forge --no-pyc --file $< 'python=3.14.6=*_cp314'
	ln -s $@.env/lib/python3.14/site-packages $@
	touch $@

$(TOOLS)/pydantic212:
	rm -rf $@.env
	micromamba create --yes --quiet --prefix $@.env --override-channels --channel conda-forge --no-pyc pydantic=2.12.5 'python=3.14.6=*_cp314'
	ln -s $@.env/lib/python3.14/site-packages $@

# It is pure Python, but has no package for 3.14.
$(TOOLS)/servers/gunicorn:
	micromamba create --yes --quiet --prefix $(TOOLS)/servers --channel conda-forge --no-deps --no-pyc 'gunicorn=25.3.0=py311*'
	mv $(TOOLS)/servers/lib/python3.11/site-packages/gunicorn $@

# Its default install, with h11 and asyncio's own loop. What it depends on is among the packages.
$(TOOLS)/servers/uvicorn: | $(TOOLS)/servers/gunicorn
	rm -rf $@.env
	micromamba create --yes --quiet --prefix $@.env --override-channels --channel conda-forge --no-pyc uvicorn=0.54.0 'python=3.14.6=*_cp314'
	mv $@.env/lib/python3.14/site-packages/uvicorn $@
	rm -rf $@.env

$(TOOLS)/linters/bin/golangci-lint $(TOOLS)/linters/bin/ruff $(TOOLS)/linters/bin/mypy &:
	micromamba create --yes --quiet --prefix $(TOOLS)/linters --channel conda-forge golangci-lint=2.12.2 ruff=0.16.9 mypy=1.20.0 'python=3.14.6=*_cp314'
