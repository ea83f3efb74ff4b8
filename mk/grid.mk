# SIMDe passes 64-byte vectors by value, which draws a note from GCC about its ABI before 4.6.
$(BUILD)/obj/tests/unit/grid/kernel_test.o: WARNINGS += -Wno-psabi
