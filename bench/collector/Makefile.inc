EXTRA_PROGRAMS += bench/collector/collector
bench_collector_collector_SOURCES = bench/collector/baseline.c bench/collector/bench.h \
	bench/collector/extras.c bench/collector/libem.c bench/collector/main.c bench/collector/pauses.c
bench_collector_collector_LDADD = libem.la
bench_collector_collector_LDFLAGS = -no-install
CLEANFILES += bench/collector/collector
