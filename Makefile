# The build tag of the MPI that is installed: mpi (Open MPI), mpich, or none.
# `make build MPI=mpich` chooses another, and `make build MPI=` none.
MPI ?= $(firstword $(shell sh scripts/mpi.sh installed))

LAUNCHER = $(firstword $(shell command -v mpirun.$(if $(filter mpich,$(MPI)),mpich,openmpi)) mpirun)
AS_ROOT_TOO = OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
MPIRUN ?= $(AS_ROOT_TOO) $(LAUNCHER)

LINTER_VERSION := v2.15.0
LINTER ?= $(CURDIR)/.cache/golangci-lint-$(LINTER_VERSION)/golangci-lint

.PHONY: run build test lint linter cross-build test-emulated test-cluster fuzz generate-check bench bench-peers peers clean

# Sort some millions of keys, on one core and on in-process ranks.
run:
	go run ./examples/tour

build:
	go build -tags '$(MPI)' -o bin/lanesort ./cmd/lanesort

# Install the MPIs if they are missing, and run every test.
test:
	@sh scripts/mpi.sh install
	@sh scripts/test.sh

# Build, vet and lint all the code, under each build tag.
lint: linter
	@sh scripts/lint.sh '$(LINTER)'
	@$(PEERS_ENV) sh scripts/lint.sh '$(LINTER)' '$(PEERS)'

linter: $(LINTER)

$(LINTER):
	GOBIN='$(@D)' go install -ldflags='-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

# Two targets cover two other systems, another architecture and 32 bits.
cross-build:
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build ./...
	CGO_ENABLED=0 GOOS=windows GOARCH=386 go build ./...

# Run the kernels' short tests on other processors, under qemu-user.
test-emulated:
	@sh scripts/emulated.sh

# Run the Open MPI tests over TCP, across three network namespaces. Needs root.
test-cluster:
	@sh scripts/cluster.sh

FUZZTIME ?= 5m
fuzz:
	go test -run '^$$' -fuzz FuzzSorts -fuzztime $(FUZZTIME) ./sortkernels
	go test -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME) ./tuning-profiles

generate-check:
	@sh scripts/generate-check.sh

# Time the kernels, and then the distributed algorithms on RANKS ranks: MPI's if
# there is one, else in-process. ARGS='--quick --plot charts' goes to both runs.
bench: RANKS ?= 2
bench: build
	bin/lanesort bench $(ARGS)
	$(if $(MPI),$(MPIRUN) -np $(RANKS) bin/lanesort bench,bin/lanesort bench --ranks $(RANKS)) $(ARGS)

# Time lanesort beside its peers. ARGS='-run pairs FILE...' picks rows, and
# adds rows for files of keys. PEERS is a prefix that holds the peers and the
# Open MPI that they were built for.
PEERS ?= $(CURDIR)/.cache/peers
PEERS_ENV = PKG_CONFIG_PATH='$(PEERS)/lib/pkgconfig' CGO_CXXFLAGS='-O2 -I$(PEERS)/include' \
	CGO_LDFLAGS='-L$(PEERS)/lib -Wl,-rpath,$(PEERS)/lib'

# Idle BLAS threads spin, and would take a core from a contestant.
bench-peers: export OPENBLAS_NUM_THREADS = 1
bench-peers: peers
	$(PEERS_ENV) go build -tags 'peers mpi' -o bin/peers ./bench/peers
	bin/peers -python '$(PEERS)/bin/python' $(ARGS)
	$(AS_ROOT_TOO) '$(PEERS)/bin/mpirun' --mca btl self,sm -np 2 bin/peers $(ARGS)

peers:
	@sh scripts/peers.sh '$(PEERS)'

clean:
	rm -rf bin .cache
