# `make bench` takes about two minutes. `make bench PARTS='memory kernels'` leaves out `daemon`.

BENCH_PACKAGES := redis-server libhiredis-dev

.PHONY: bench
bench:
	@scripts/need $(BUILD_PACKAGES) $(BENCH_PACKAGES)
	@+$(SUBMAKE) $(BUILD)/fogbench $(if $(filter daemon,$(or $(PARTS),daemon)),programs)
	@tools/bench/run $(BUILD) $(PARTS)

$(BUILD)/fogbench: LDLIBS += -lhiredis
$(BUILD)/fogbench: $(call objects,tools/bench/*.c tools/fogload/walk.c) $(ARCHIVE)
	$(call say,LINK) $(LINK)
