# `make bench` takes about four minutes. `make bench PARTS='memory kernels'` runs only those parts.
# `make bench-players` takes about four more, and `make bench PARTS=heatmap` two.

BENCH_PACKAGES := redis-server libhiredis-dev libtcod-dev openssl

# A folder of Moving AI .map files, for the sight and sightings parts.
BENCH_MAPS ?= ../shared/data/maps/movingai

.PHONY: bench bench-players
bench:
	@scripts/need $(BUILD_PACKAGES) $(BENCH_PACKAGES)
	@+$(SUBMAKE) $(BUILD)/fogbench $(if $(filter daemon landmarks sightings players heatmap,$(or $(PARTS),daemon)),programs)
	@BENCH_MAPS='$(BENCH_MAPS)' tools/bench/run $(BUILD) $(PARTS)

bench-players:
	@+$(MAKE) --no-print-directory bench PARTS=players

$(BUILD)/fogbench: LDLIBS += -lhiredis -ltcod
$(BUILD)/fogbench: $(call objects,tools/bench/*.c $(addprefix tools/fogload/,latency.c walk.c \
	ground.c roam.c)) $(ARCHIVE)
	$(call say,LINK) $(LINK)
