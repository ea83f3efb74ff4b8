# promtool, for the tests of the metrics, alerts and dashboard.

$(BUILD)/tests/system/monitoring_test.run: $(BUILD)/promtool

$(BUILD)/promtool:
	$(call say,FETCH) scripts/get-promtool $@
