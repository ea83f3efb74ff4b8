# The step of an effect layer is plain C, which -O2 alone would leave mostly scalar.
LAYER_KERNEL_FLAGS := -O3

$(BUILD)/obj/server/weather/layer_kernel.o: COMPILE += $(LAYER_KERNEL_FLAGS)

# The benchmark's yardstick: the same file and flags, under other names, and not vectorised.
$(BUILD)/fogbench: $(BUILD)/obj/unvectorised/layer_kernel.o
$(BUILD)/obj/unvectorised/layer_kernel.o: server/weather/layer_kernel.c | $(HEADERS)
	$(call say,CC) $(COMPILE) $(LAYER_KERNEL_FLAGS) -fno-tree-vectorize \
		-Dlayer_kernel_portable=unvectorised_kernel_portable \
		-Dlayer_kernel_best=unvectorised_kernel_best
