# `make demo` tells a short story and ends. `make demo-live` keeps its world going for the viewer.

DEMO_SECONDS ?= 3600

.PHONY: demo demo-live demo-programs
demo: demo-programs
	@scripts/demo $(BUILD) $(BUILD)/demo

demo-live: demo-programs
	@scripts/demo $(BUILD) $(BUILD)/demo-live $(DEMO_SECONDS)

demo-programs:
	@scripts/need $(BUILD_PACKAGES)
	@+$(SUBMAKE) programs $(BUILD)/demo-world

$(BUILD)/demo-world: $(call objects,tools/demo/*.c)
	$(call say,LINK) $(LINK)

$(BUILD)/tests/system/demo_test.run: $(BUILD)/demo-world
