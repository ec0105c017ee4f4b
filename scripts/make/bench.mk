# make bench [LIBOBJC2=prefix] [FOUNDATION=prefix] [OBJFW=prefix] [TABLE=names] [ROW=names]
#            [TURNS=count] [CHART=file.svg]
#
# GCC's runtime is always a peer. Each prefix is a finished build that adds tables or columns.

BENCH_OPTIONS = $(if $(LIBOBJC2),--libobjc2 "$(LIBOBJC2)") $(if $(OBJFW),--objfw "$(OBJFW)") \
    $(if $(FOUNDATION),--foundation "$(FOUNDATION)") $(TABLE:%=--table %) $(ROW:%=--row %) \
    $(TURNS:%=--turns %) $(if $(CHART),--chart "$(CHART)")

.PHONY: bench
bench:
	$(if $(CROSS),$(error times under an emulator say nothing; run bench on the native CPU))
	@scripts/setup.sh build tests $(DEBIAN_PROGRAM_NEEDS)
	@$(MAKE) --no-print-directory all
	@$(PYTHON) scripts/bench.py $(STAGE) $(BUILD)/bench $(BENCH_OPTIONS)
