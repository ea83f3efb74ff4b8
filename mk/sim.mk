# `make test-sabotage` breaks a copy of the code in each way that tests/sabotage/list has, and
# expects a test to fail. ONLY=text limits it to the breakages whose name contains that.

.PHONY: test-sabotage
test-sabotage:
	@scripts/need $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@+ONLY= MAKEFLAGS=-j$(JOBS) tests/sabotage/run $(BUILD) '$(SANITIZE)' '$(ONLY)'
