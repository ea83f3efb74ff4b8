# `make bench` takes about four minutes. `make bench PARTS='memory kernels'` runs only those parts.
# `make bench-players` takes about four more.

BENCH_PACKAGES := redis-server libhiredis-dev openssl

.PHONY: bench bench-players
bench:
	@scripts/need $(BUILD_PACKAGES) $(BENCH_PACKAGES)
	@+$(SUBMAKE) $(BUILD)/fogbench $(if $(filter daemon landmarks players,$(or $(PARTS),daemon)),programs)
	@tools/bench/run $(BUILD) $(PARTS)

bench-players:
	@+$(MAKE) --no-print-directory bench PARTS=players

$(BUILD)/fogbench: LDLIBS += -lhiredis
$(BUILD)/fogbench: $(call objects,tools/bench/*.c $(addprefix tools/fogload/,latency.c walk.c \
	ground.c roam.c)) $(ARCHIVE)
	$(call say,LINK) $(LINK)
