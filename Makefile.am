ACLOCAL_AMFLAGS = -I build-aux

# Our own headers are named from the top; <em/...> is the public interface.
AM_CPPFLAGS = -D_GNU_SOURCE -DPKGLIBDIR='"$(pkglibdir)"' -DPKGDATADIR='"$(pkgdatadir)"' \
	-I$(srcdir)/jit_intf -iquote $(srcdir)
STRICT_WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wcast-qual -Wformat=2 -Wno-format-truncation -Wno-overlength-strings \
	-Wno-missing-field-initializers -Wno-unknown-warning-option
AM_CFLAGS = -std=c11 -pthread $(STRICT_WARNINGS) $(WERROR)

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
pkglib_LTLIBRARIES =
check_LTLIBRARIES =
dist_man_MANS =
pkgdata_DATA =
BUILT_SOURCES =
TESTS =
CLEANFILES = config/shipped.c
EXTRA_DIST = README.md LICENSE .clang-format .clang-tidy config/embed.sh jit_intf/libem.map \
	bench docs examples scripts tests

doc_DATA = $(wildcard $(srcdir)/docs/*)
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libem.pc
emincludedir = $(includedir)/em
eminclude_HEADERS = \
	jit_intf/em/base.h jit_intf/em/code.h jit_intf/em/config.h jit_intf/em/em.h \
	jit_intf/em/graph.h jit_intf/em/host.h jit_intf/em/manager.h jit_intf/em/profile.h \
	jit_intf/em/report.h jit_intf/em/snapshot.h jit_intf/em/step.h jit_intf/em/trace.h \
	jit_intf/em/value.h

# The unit tests link to libemcore, which has the internal names too.
noinst_LTLIBRARIES = libemcore.la
libemcore_la_CPPFLAGS = $(AM_CPPFLAGS) $(APR_CFLAGS) $(LOG4C_CFLAGS) $(JANSSON_CFLAGS)
libemcore_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
libemcore_la_LIBADD = $(APR_LIBS) $(LOG4C_LIBS) $(JANSSON_LIBS)
nodist_libemcore_la_SOURCES = config/shipped.c
libemcore_la_SOURCES = \
	port/arena.c port/arena.h port/error.c port/error.h port/file.c port/file.h port/heap.c \
	port/heap.h port/library.c port/library.h port/list.h port/log.c port/log.h port/number.h \
	port/runtime.c port/runtime.h port/text.c port/text.h port/thread.c port/thread.h \
	config/chains.c config/chains.h config/entries.c config/entries.h config/filter.c \
	config/filter.h config/keys.c config/keys.h config/load.c config/model.h config/shipped.h \
	config/warnings.c config/warnings.h config/write.c \
	profilers/collector.c profilers/collector.h profilers/create.c profilers/flow.c \
	profilers/flow.h profilers/index.c profilers/index.h profilers/profile.c \
	profilers/profile.h profilers/scan.c profilers/scan.h profilers/slab.c profilers/slab.h \
	profilers/store.c profilers/store.h profilers/trace.c profilers/trace.h profilers/value.c \
	profilers/value.h \
	reports/check.c reports/check.h reports/compiles.c reports/compiles.h reports/decode.c \
	reports/decode.h reports/format.h reports/hash.h reports/merge.c reports/merge.h \
	reports/read.c reports/report.c reports/shape.c reports/shape.h reports/snapshot.c \
	reports/snapshot.h reports/write.c reports/details.c reports/details.h reports/notes.c \
	reports/save.c reports/save.h reports/subtract.c \
	em/activity.c em/activity.h em/capture.c em/capture.h em/code_map.c em/code_map.h \
	em/events.c em/events.h em/explain.c em/explain.h em/first_run.c em/force.c em/history.c \
	em/history.h em/invalidate.c em/invalidate.h em/job.c em/job.h em/job_profile.c \
	em/loader.c em/manager.c em/orders.c em/orders.h em/outputs.c em/outputs.h em/preload.c \
	em/preload.h em/promote.c em/promote.h em/queue.c em/queue.h em/recompile.c em/recompile.h \
	em/state.h em/stats.c em/stats.h em/steps.c em/steps.h em/take.c em/take.h em/threads.c \
	em/tick.c em/watch.c em/watch.h

lib_LTLIBRARIES = libem.la
libem_la_SOURCES =
libem_la_LIBADD = libemcore.la
libem_la_LDFLAGS = -version-info 1:0:0 -Wl,--version-script=$(srcdir)/jit_intf/libem.map
EXTRA_libem_la_DEPENDENCIES = jit_intf/libem.map

SHIPPED_CONFIGS = $(sort $(wildcard $(srcdir)/config/*.emconf))
dist_pkgdata_DATA = $(SHIPPED_CONFIGS)
config/shipped.c: config/embed.sh $(SHIPPED_CONFIGS)
	$(AM_V_GEN)$(MKDIR_P) config && $(SHELL) $(srcdir)/config/embed.sh $(SHIPPED_CONFIGS) >$@

include tools/emprof/Makefile.inc
include hosts/classfile/Makefile.inc
include hosts/openjdk/Makefile.inc
include hosts/emvm/quick/Makefile.inc
include hosts/emvm/Makefile.inc
include hosts/emvm/jit/Makefile.inc
include hosts/postgres/Makefile.inc
include tests/unit/Makefile.inc
include bench/collector/Makefile.inc

# A module is linked again as it is installed, and needs the library to be in place by then.
LIBRARY_FIRST = install-pkglibLTLIBRARIES
$(LIBRARY_FIRST): install-libLTLIBRARIES
