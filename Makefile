# The build tag of the MPI that is installed: mpi (Open MPI), mpich, or none.
# `make build MPI=mpich` chooses another, and `make build MPI=` none.
MPI ?= $(firstword $(shell sh scripts/mpi.sh installed))

LAUNCHER = $(firstword $(shell command -v mpirun.$(if $(filter mpich,$(MPI)),mpich,openmpi)) mpirun)
AS_ROOT_TOO = OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
MPIRUN ?= $(AS_ROOT_TOO) $(LAUNCHER)

LINTER_VERSION := 2.12.2
LINTER ?= $(CURDIR)/.cache/golangci-lint-$(LINTER_VERSION)/bin/golangci-lint

.PHONY: run build test test-more lint linter cross-build test-race test-emulated test-cluster fuzz generate-check api api-check dist model model-check bench bench-stages bench-peers performance-page corpus peers engines clean

# Sort some millions of keys, on one core and on in-process ranks.
run:
	go run ./examples/tour

build:
	go build -tags '$(MPI)' -o bin/lanesort ./cmd/lanesort

# Install the MPIs if they are missing, and run the tests.
test:
	@sh scripts/mpi.sh install
	@sh scripts/test.sh

# The modules that ./... leaves out, the kernels without assembly, and the race
# detector on all but the long grids.
test-more:
	go test -C asm/_gen -vet=off ./...
	go test -C examples/arrow -vet=off .
	go test -vet=off -tags purego -short ./asm ./sortkernels ./internal/sorting/...
	go test -vet=off -race -short -skip 'EveryType|Distributions|EveryLength|Scale|HardInputs|Conformance|Faults|Unlike' \
		./sortkernels ./orderby ./internal/sorting/words ./comm/local ./hypercube

# Build, vet and lint all the code, under each build tag.
lint: linter
	@sh scripts/lint.sh '$(LINTER)'
	@$(PEERS_ENV) sh scripts/lint.sh '$(LINTER)' '$(PEERS)'

linter: $(LINTER)

$(LINTER):
	@sh scripts/linter.sh '$(dir $(@D))' $(LINTER_VERSION)

# These cover two other systems, another architecture and 32 bits. What
# only the command uses is built for the one that is least like Linux. Nothing
# is run, so nothing is optimised.
CROSS_BUILD = CGO_ENABLED=0 go build -gcflags='all=-N -l -dwarf=false'
cross-build:
	GOOS=darwin GOARCH=arm64 $(CROSS_BUILD) ./hypercube ./countingsort ./datamap ./comm/local ./comm/mpi ./internal/machine/atomicfile
	GOOS=windows GOARCH=arm64 $(CROSS_BUILD) ./sortkernels
	GOOS=windows GOARCH=386 $(CROSS_BUILD) -tags purego ./...

# Make test-more runs only the quicker tests under the race detector.
test-race:
	go test -race -short ./...

# Run the kernels' short tests on other processors, under qemu-user, or for avx512 under Bochs.
EMULATED ?= arm64 no-avx avx2 386
test-emulated:
	@sh scripts/emulated.sh $(EMULATED)

# Run the Open MPI tests over TCP, across three network namespaces. Needs root.
test-cluster:
	@sh scripts/cluster.sh

FUZZTIME ?= 5m
fuzz:
	go test -run '^$$' -fuzz FuzzSorts -fuzztime $(FUZZTIME) ./sortkernels
	go test -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME) ./tuning-profiles
	go test -run '^$$' -fuzz FuzzFind -fuzztime $(FUZZTIME) ./cmd/lanesort/internal/jsonfield
	for target in decimal:FuzzScan decimal:FuzzPrint decimal:FuzzKeyOrder sheet:FuzzCSV cell:FuzzRead keyfile:FuzzText npy:FuzzHeader; do \
		go test -run '^$$' -fuzz $${target#*:} -fuzztime $(FUZZTIME) ./internal/files/$${target%:*} || exit; \
	done

generate-check:
	@sh scripts/generate-check.sh

# Time the kernels, and then the distributed algorithms on RANKS ranks: MPI's if
# there is one, else in-process. ARGS='--quick --plot charts' goes to both runs.
bench: RANKS ?= 2
bench: build
	bin/lanesort bench $(ARGS)
	$(if $(MPI),$(MPIRUN) -np $(RANKS) bin/lanesort bench,bin/lanesort bench --ranks $(RANKS)) $(ARGS)

# Time each stage in assembly beside its Go twin, and then the kernels.
bench-stages:
	go run ./bench/internal/stagemodel -time
	go run ./cmd/lanesort bench $(ARGS)

# Model the NEON stages and their twins with llvm-mca, and fail if a default gains
# too little. ARGS='-run partition' picks rows.
model:
	@sh scripts/model.sh arm64 -cpus 'neoverse-n1 neoverse-v2 apple-m1' -least 1.2 $(ARGS)

# Check that method: model the AVX2 stages for this processor, beside their times.
model-check:
	@LANESORT_ISA=avx2 sh scripts/model.sh amd64 -cpus native -time $(ARGS)

# The API is recorded by the apidiff of the x/exp that go.mod names.
APIDIFF = $(CURDIR)/.cache/apidiff
$(APIDIFF):
	GOBIN='$(@D)' go install golang.org/x/exp/cmd/apidiff@$$(go list -m -f '{{.Version}}' golang.org/x/exp)

api-check: $(APIDIFF)
	@sh scripts/api.sh '$(APIDIFF)' check

api: $(APIDIFF)
	@sh scripts/api.sh '$(APIDIFF)' record

DIST ?= linux/amd64 linux/arm64 darwin/arm64 windows/amd64
dist:
	@sh scripts/dist.sh $(DIST)

# Time lanesort beside its peers, and store the reports in RESULTS. ARGS='-run pairs FILE...'
# picks contests, and adds some for files of keys. PEERS is a prefix that holds the
# peers and the Open MPI that they were built for. ENGINES is one whose Python has
# polars, DuckDB, pyarrow and StringZilla.
RESULTS ?= $(CURDIR)/.cache/results
PEERS ?= $(CURDIR)/.cache/peers
ENGINES ?= $(CURDIR)/.cache/peers/engines
CORPUS ?= $(CURDIR)/.cache/corpus
PEERS_ENV = PKG_CONFIG_PATH='$(PEERS)/lib/pkgconfig' CGO_CXXFLAGS='-O2 -I$(PEERS)/include' \
	CGO_LDFLAGS='-L$(PEERS)/lib -Wl,-rpath,$(PEERS)/lib'

# Idle BLAS threads spin, and would take a core from a contestant.
bench-peers: export OPENBLAS_NUM_THREADS = 1
bench-peers: peers engines corpus
	$(PEERS_ENV) go build -tags 'peers mpi' -o bin/peers ./bench/peers
	go build -C examples/arrow -tags peers -o '$(CURDIR)/bin/timesort' ./timesort
	$(PEERS_ENV) $(AS_ROOT_TOO) bin/peers -python '$(PEERS)/bin/python' -engines-python '$(ENGINES)/bin/python' \
		-mpirun '$(PEERS)/bin/mpirun' -corpus '$(CORPUS)' -results '$(RESULTS)' $(ARGS)
	$(AS_ROOT_TOO) '$(PEERS)/bin/mpirun' --mca btl self,sm -np 2 bin/peers -results '$(RESULTS)' $(ARGS)

# Write the stored reports into the manual. What they lack stays as it is.
performance-page:
	go run ./bench/internal/fillpage docs/performance.md '$(RESULTS)'/*.json

# Build the real columns that bench-peers times, from Debian's and npm's packages.
corpus: $(CORPUS)/CREDITS

$(CORPUS)/CREDITS: bench/corpus/build.py | engines
	'$(ENGINES)/bin/python' bench/corpus/build.py '$(CORPUS)'

peers:
	@sh scripts/peers.sh '$(PEERS)'

# After the peers, whose installer wants its folder not to exist yet.
engines: peers
	@sh scripts/peers.sh '$(ENGINES)' engines

clean:
	rm -rf bin dist .cache
