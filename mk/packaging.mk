# Tests of what gets installed. All but the one that needs a container are part of `make test`.

PACKAGING_PACKAGES := $(INSTALL_PACKAGES) git systemd zsh man-db
PACKAGING_TESTS := $(shell find tests/packaging -name '*_test.sh' -path '*$(ONLY)*')

.PHONY: need-packaging test-install test-systemd
test: $(if $(PACKAGING_TESTS),need-packaging)
need-packaging:
	@scripts/need $(PACKAGING_PACKAGES)

run-tests: $(PACKAGING_TESTS:%=$(BUILD)/%.run)
$(BUILD)/tests/packaging/%.sh.run: installable
	@tests/packaging/$*.sh $(BUILD) $(VERSION)

test-install:
	@scripts/need git $(BUILD_PACKAGES) $(INSTALL_PACKAGES)
	@tests/packaging/clone_test.sh

test-systemd: deb
	@scripts/need lintian debootstrap systemd-container
	@lintian --allow-root --fail-on error $(BUILD)/*.deb
	@$(if $(filter 0,$(shell id -u)),,sudo) tests/packaging/container.sh $(BUILD)
