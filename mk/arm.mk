# `make test-arm` checks that the NEON kernel, under qemu-user, draws the same bytes as the scalar
# one does here. On an ARM machine `make test` covers it too, like any kernel that runs there.

ARM := $(BUILD)/arm
ARM_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
ARM_SOURCES := tests/arm/draw.c $(patsubst %,server/core/base/%.c,array error text) \
	$(wildcard server/core/grid/kernel*.c) \
	$(patsubst %,server/core/grid/%.c,brush footprint geometry grid patch reveal sparse)
ARM_BUILD = $(LANGUAGE) $(WARNINGS) -Werror -O2 -D_GNU_SOURCE -Iserver/core -o $@ $(ARM_SOURCES) -lm

.PHONY: test-arm run-arm-test
test-arm:
	@scripts/need gcc libc6-dev $(ARM_PACKAGES)
	@+$(SUBMAKE) run-arm-test

run-arm-test: $(ARM)/draw $(ARM)/draw-here
	@$(ARM)/draw-here scalar >$(ARM)/expected
	@for kernel in neon scalar; do qemu-aarch64 $(ARM)/draw $$kernel >$(ARM)/$$kernel && \
		cmp $(ARM)/expected $(ARM)/$$kernel && \
		echo "ARM's $$kernel kernel gives the same $$(wc -c <$(ARM)/$$kernel) bytes." || exit; done

$(ARM)/draw: $(ARM_SOURCES) $(wildcard server/core/grid/*.h)
	$(call say,CC) aarch64-linux-gnu-gcc -static $(ARM_BUILD)

$(ARM)/draw-here: $(ARM_SOURCES) $(wildcard server/core/grid/*.h)
	$(call say,CC) $(CC) $(ARM_BUILD)
