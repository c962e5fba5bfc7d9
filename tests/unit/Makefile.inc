if BUILD_TESTS
check_PROGRAMS += tests/unit/unit
TESTS += tests/unit/unit
tests_unit_unit_SOURCES = tests/unit/harness.c tests/unit/harness.h tests/unit/mock.c \
	tests/unit/mock.h tests/unit/code_map.c tests/unit/config.c tests/unit/loader.c \
	tests/unit/memory.c tests/unit/misuse.c tests/unit/preload.c tests/unit/profile.c \
	tests/unit/promote.c tests/unit/queue.c tests/unit/recompile.c tests/unit/snapshot.c \
	tests/unit/array.c tests/unit/stress.c tests/unit/threads.c tests/unit/trace.c tests/unit/value.c \
	tests/unit/log.c tests/unit/origin.c tests/unit/place.c tests/unit/save.c \
	tests/unit/decided.c \
	tests/unit/mutex.c tests/unit/pause.c \
	tests/unit/await.c tests/unit/remove.c \
	tests/unit/cost_benefit.c tests/unit/machine.c tests/unit/model.c tests/unit/sample.c \
	tests/unit/reports.c tests/unit/world.c tests/unit/world.h tests/unit/estimates.c \
	tests/unit/history.c tests/unit/horizon.c tests/unit/pace.c tests/unit/discards.c
tests_unit_unit_CPPFLAGS = $(libemcore_la_CPPFLAGS) $(CUNIT_CFLAGS) \
	-DPLUGIN_DIRECTORY='"$(abs_builddir)/tests/unit/.libs"'
tests_unit_unit_CFLAGS = -std=c11 -pthread -Wall -Wno-format-truncation -Wno-unknown-warning-option
tests_unit_unit_LDADD = libemcore.la $(CUNIT_LIBS)

check_LTLIBRARIES += tests/unit/libmockplugin.la
tests_unit_libmockplugin_la_SOURCES = tests/unit/plugin.c
tests_unit_libmockplugin_la_LDFLAGS = -module -shared -avoid-version -rpath /nowhere
EXTRA_tests_unit_unit_DEPENDENCIES = tests/unit/libmockplugin.la
endif
