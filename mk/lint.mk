# `make lint ONLY=grid` limits the C checks to files whose path contains "grid".

# How far the static analyser follows each function's paths. Its own default, 225000, takes four
# times as long, which CI has no room for.
ANALYSER_NODES ?= 50000

LINT_PACKAGES := clang-format clang-tidy shellcheck
C_FILES := $(sort $(shell find server tools tests -name node_modules -prune -o \
	-name '*.[ch]' -path '*$(ONLY)*' -print))
C_SOURCES := $(filter %.c,$(C_FILES))
SHELL_FILES = $(shell grep -rlE --exclude-dir=node_modules --exclude-dir=build --exclude-dir=.git \
	--exclude='*.md' '^\#!/bin/(ba)?sh|^\# shellcheck shell=' .)

.PHONY: lint run-linters lint-format lint-shell lint-layers format
lint:
	@scripts/need $(BUILD_PACKAGES) $(TEST_PACKAGES) $(BENCH_PACKAGES) $(LINT_PACKAGES)
	@+$(SUBMAKE) -k -Otarget run-linters
	@echo 'Lint passed.'

run-linters: lint-format lint-shell lint-layers $(C_SOURCES:%.c=$(BUILD)/lint/%.passed)

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-shell:
	@shellcheck -x $(SHELL_FILES)

lint-layers:
	@scripts/check-layers

$(BUILD)/lint/%.passed: %.c .clang-tidy | $(HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror $(INCLUDES) -fsyntax-only -MD -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(LANGUAGE) $(INCLUDES) -Xclang -analyzer-config \
		-Xclang max-nodes=$(ANALYSER_NODES) >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

format:
	@clang-format -i $(C_FILES)

-include $(shell find $(BUILD)/lint -name '*.d' 2>/dev/null)
