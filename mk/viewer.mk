# The viewer's linters, tests, screenshots and benchmark. `ONLY=viewer` picks the first two.
# It has no build step, and borrows the npm package's tools.

VIEWER := tools/viewer
VIEWER_BIN := cd $(VIEWER) && PATH=node_modules/.bin:$$PATH
VIEWER_SCRIPT = $(JS)/test-dist/viewer-$(1).js

$(VIEWER)/node_modules: | $(JS)/node_modules/.package-lock.json
	@ln -sfn ../client/js/node_modules $@

# Beside the package's own tests, whose harness they share.
$(call VIEWER_SCRIPT,%): $(VIEWER)/test/%.ts $(wildcard $(VIEWER)/test/*.ts) $(JS)/test/daemon.ts \
	$(JS)/dist/bundle.js
	@$(JS)/node_modules/.bin/esbuild $< --bundle --format=esm --platform=node --packages=external \
		--tsconfig-raw={} --log-level=warning --outfile=$@

.PHONY: test-viewer lint-viewer format-viewer bench-viewer viewer-pictures
test-viewer: $(call VIEWER_SCRIPT,flows) $(PROGRAMS)
	@FOG_BUILD=$(abspath $(BUILD)) node --test-reporter=spec $<

lint-viewer: $(JS)/dist/bundle.js | $(VIEWER)/node_modules
	@$(VIEWER_BIN) && prettier --log-level warn --check . && tsc && tsc -p test && eslint .

format-viewer: | $(VIEWER)/node_modules
	@$(VIEWER_BIN) && prettier --log-level warn --write .

bench-viewer: all
	@scripts/need $(JS_PACKAGES) chromium
	@+$(SUBMAKE) $(call VIEWER_SCRIPT,bench)
	@FOG_BUILD=$(abspath $(BUILD)) node $(call VIEWER_SCRIPT,bench)

# Of the daemon whose data folder is in FOG_DATA, such as that of `make demo-live`.
viewer-pictures: all
	@scripts/need $(JS_PACKAGES) chromium fonts-inter
	@+$(SUBMAKE) $(call VIEWER_SCRIPT,pictures)
	@node $(call VIEWER_SCRIPT,pictures) $(BUILD)/fogctl $(BUILD)/pictures

ifeq ($(filter-out viewer,$(ONLY)),)
TEST_PACKAGES += $(JS_PACKAGES) chromium
run-tests: test-viewer
run-linters: lint-viewer
endif
