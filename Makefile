VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g

LIBRARIES := libcurl libarchive inih jansson libcrypto
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings \
	-Wformat=2 -Wno-format-nonliteral -Wno-unused-parameter
# The tables in base/record.c and recipe/schema.c reach typed lists through one untyped struct.
COMPILE := -std=gnu11 -fno-strict-aliasing -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -Isrc \
	$(WARNINGS) $(shell pkg-config --cflags $(LIBRARIES))
LINK := $(shell pkg-config --libs $(LIBRARIES)) -ldl -lm
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

SOURCES := $(wildcard src/*/*.c)
ASSETS := $(sort $(wildcard recipes/*.ini recipes/*/* profiles/*.ini profiles/*/* \
	knowledge/*.ini knowledge/*/*.ini src/*/kernels/*.cl))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c) tests/fuzz/targets.c)
C_FILES := $(wildcard src/*.c src/*/*.[ch] tests/*/*.[ch])
CXX_FILES := $(wildcard tests/*/*.cpp)
KERNELS := $(wildcard src/*/kernels/*.cl tests/*/*.cl)
SCRIPTS := bootstrap .ci/run tools/embed tests/run tests/fuzz/run \
	$(wildcard tests/*/*.bats tests/*/*.bash tests/*/*.sh tests/*/*/*.sh)

.PHONY: all install test bench unit fakes sanitized fuzz lint format clean
.DELETE_ON_ERROR:

all: $(BUILD)/clsetup

$(BUILD)/clsetup: $(BUILD)/src/main.o $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK)

$(BUILD)/unit: $(UNIT_OBJECTS) $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK) $$(pkg-config --libs cmocka)

$(BUILD)/shapes: $(BUILD)/tests/e2e/shapes.o $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/main.o $(BUILD)/tests/fuzz/targets.o $(OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LINK)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(COMPILE) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/assets.o: $(ASSETS) recipes profiles knowledge tools/embed
	@mkdir -p $(@D)
	@sh tools/embed $(ASSETS) >$(BUILD)/assets.c
	$(CC) $(COMPILE) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(BUILD)/assets.c

install: $(BUILD)/clsetup
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/bin/clsetup"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/systemd/user" systemd/clsetup-verify.service

unit: $(BUILD)/unit

fakes: $(addprefix $(BUILD)/fakes/,libcuda.so.1 libtiny.so libneighbour.so)

$(BUILD)/fakes/libcuda.so.1: tests/fakes/libcuda.c
$(BUILD)/fakes/libtiny.so $(BUILD)/fakes/libneighbour.so: tests/fakes/icd.c
$(BUILD)/fakes/libneighbour.so: CPPFLAGS += -DNEIGHBOUR
# An empty library, which the tiny ICD cannot load without.
$(BUILD)/fakes/libtiny.so: $(BUILD)/fakes/libLLVM-tiny.so
$(BUILD)/fakes/%:
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE $(CPPFLAGS) -O3 -shared -fPIC -Wl,--no-as-needed,-soname,$(@F) -o $@ $^ -ldl -lm

sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZE)' all unit

FUZZ_CC ?= clang-16
FUZZ_SECONDS ?= 180
fuzz:
	$(MAKE) BUILD=build/fuzz CC=$(FUZZ_CC) CFLAGS='-O1 -g $(SANITIZE) -fsanitize=fuzzer-no-link' \
		build/fuzz/fuzzer
	tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

test: all unit fakes sanitized $(BUILD)/shapes
	tests/run

bench: all
	python3 -B tests/bench/table.py $(BENCH)

lint: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	$(MAKE) BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror' all
	clang-tidy --quiet $(CXX_FILES) --
	clang-format --dry-run --Werror $(C_FILES) $(CXX_FILES) $(KERNELS)
	shellcheck --external-sources $(SCRIPTS)

CUDA_HOME ?= /usr/local/cuda
$(BUILD)/tidy/tests/bench/cublas.ok: COMPILE += -isystem $(CUDA_HOME)/include
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(COMPILE)
	@touch $@

format:
	clang-format -i $(C_FILES) $(CXX_FILES) $(KERNELS)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(UNIT_OBJECTS:.o=.d) $(BUILD)/src/main.d $(BUILD)/tests/e2e/shapes.d
