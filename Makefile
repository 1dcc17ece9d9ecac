# A front for CMake.
#   make         build/truewarp, the libraries, and the Python package in build/python
#   make demo    compare two mitochondrial genomes, and measure the clustering of mock galaxies
#   make test    run the tests; TRUEWARP_DATA=FOLDER adds those on real genomes
#   make bench   time truewarp beside its peers and rewrite the tables in docs/
# Options go to CMake, and stay in force:  make OPTIONS=-DTRUEWARP_CUDA_ARCHITECTURES=90

BUILD ?= build
JOBS ?= $(shell nproc)
NVCC ?= $(shell PATH="$$PATH:/usr/local/cuda/bin" command -v nvcc)
BENCH_ARCH ?= native
# The one that the package was built for.
PYTHON = $(shell cmake -L -N $(BUILD) | sed -n 's/^TRUEWARP_PYTHON:FILEPATH=//p')
MAKEFLAGS += --no-print-directory

.PHONY: all demo test bench clean

all:
	@scripts/install-packages build
	@cmake -S . -B $(BUILD) --log-level=WARNING $(OPTIONS)
	@cmake --build $(BUILD) --parallel $(JOBS)

demo: all
	$(BUILD)/truewarp edit examples/data/MT-human.fa.gz examples/data/MT-orang.fa.gz
	$(BUILD)/truewarp wtheta examples/data/galaxies.csv.gz --randoms examples/data/randoms.csv.gz \
	    --bins log:0.01:1:10 --patches 20 --plot $(BUILD)/wtheta.svg

test: all
	@TRUEWARP_DATA=$(abspath $(TRUEWARP_DATA)) ctest --test-dir $(BUILD) --output-on-failure

bench: all
	@scripts/install-packages venv peers
	$(PYTHON) -m venv $(BUILD)/bench
	$(BUILD)/bench/bin/pip install --quiet $(addprefix -r ,$(wildcard bench/requirements*.txt))
	$(BUILD)/bench/bin/python bench/highway.py $(BUILD)
	$(if $(NVCC),$(MAKE) $(BUILD)/libbench.so)
	$(BUILD)/bench/bin/python bench/run.py --build $(BUILD) $(if $(TABLES),--only $(TABLES))

# The benchmark's calls of CUB and Thrust, the code that times them and truewarp alike, and the
# accuracy study's pair counter.
$(BUILD)/libbench.so: $(BUILD)/bench_harness.o $(BUILD)/bench_peers.o $(BUILD)/bench_all_pairs.o
	$(NVCC) -arch=$(BENCH_ARCH) -shared -o $@ $^ -L$(BUILD) -l:libtruewarp.so

$(BUILD)/bench_%.o: bench/native/%.cu $(wildcard bench/native/*.cuh) src/pairs/sphere.h
	$(NVCC) -arch=$(BENCH_ARCH) -std=c++17 -O3 -Xcompiler=-fPIC -Iinclude -Isrc -c -o $@ $<

clean:
	rm -rf $(BUILD)
