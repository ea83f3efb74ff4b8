# `make soak` runs the simulation in tests/sim, optimised and on every core. SEEDS and FROM say how
# many seeds and from which, and TRACE=1 prints each event.

SEEDS ?= 100000
FROM ?= 1
SIM_OBJECTS := $(filter-out %/soak.o %_test.o,$(call objects,tests/sim/*.c))

.PHONY: soak
soak:
	@scripts/need $(BUILD_PACKAGES)
	@+$(SUBMAKE) $(BUILD)/fogsoak
	@$(BUILD)/fogsoak '$(FROM)' '$(SEEDS)' '$(JOBS)' $(if $(TRACE),trace)

$(BUILD)/fogsoak: $(call objects,tests/sim/soak.c) $(SIM_OBJECTS) $(ARCHIVE)
	$(call say,LINK) $(LINK)

$(BUILD)/tests/sim/sim_test: $(SIM_OBJECTS)

# `make test-sabotage` breaks a copy of the code in each way that tests/sabotage/list has, and
# expects a test to fail. ONLY=text limits it to the breakages whose name contains that.

.PHONY: test-sabotage
test-sabotage:
	@scripts/need $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@+ONLY= MAKEFLAGS=-j$(JOBS) tests/sabotage/run $(BUILD) '$(SANITIZE)' '$(ONLY)'
