.PHONY: demo
demo: all
	@scripts/demo $(BUILD)
