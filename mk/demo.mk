# `make demo` tells a short story and ends. `make demo-live` keeps its world going for the viewer.

DEMO_SECONDS ?= 3600

.PHONY: demo demo-live demo-picture demo-programs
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

# Retakes the README's picture of the viewer.
DEMO_PICTURE := $(BUILD)/demo-picture
DEMO_VIEW ?= scene=Island&character=1&at=470,525,-0.22
demo-picture: demo-programs
	@scripts/need $(JS_PACKAGES) chromium fonts-inter pngquant
	@+$(SUBMAKE) $(call VIEWER_SCRIPT,pictures)
	@scripts/demo $(BUILD) $(DEMO_PICTURE) 45 | { grep -q '^It stops at' && \
		FOG_DATA=$(DEMO_PICTURE)/data VIEW='$(DEMO_VIEW)' \
		node $(call VIEWER_SCRIPT,pictures) $(BUILD)/fogctl $(DEMO_PICTURE) && cat; }
	pngquant --force --strip --output docs/viewer.png $(DEMO_PICTURE)/Island-view.png
