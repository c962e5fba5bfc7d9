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
EXTRA_DIST = README.md CHANGELOG.md LICENSE .clang-format .clang-tidy config/embed.sh jit_intf/libem.map \
	folders.txt bench docs examples scripts tests

doc_DATA = $(wildcard $(srcdir)/docs/*)
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libem.pc
emincludedir = $(includedir)/em
eminclude_HEADERS = \
	jit_intf/em/base.h jit_intf/em/code.h jit_intf/em/config.h jit_intf/em/em.h \
	jit_intf/em/graph.h jit_intf/em/host.h jit_intf/em/manager.h jit_intf/em/profile.h \
	jit_intf/em/report.h jit_intf/em/snapshot.h jit_intf/em/step.h jit_intf/em/trace.h \
	jit_intf/em/file.h jit_intf/em/horizon.h jit_intf/em/origin.h jit_intf/em/sample.h jit_intf/em/value.h jit_intf/em/vm.h

# The unit tests link to libemcore, which has the internal names too.
noinst_LTLIBRARIES = libemcore.la
libemcore_la_CPPFLAGS = $(AM_CPPFLAGS) $(APR_CFLAGS) $(LOG4C_CFLAGS) $(JANSSON_CFLAGS)
libemcore_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
libemcore_la_LIBADD = $(APR_LIBS) $(LOG4C_LIBS) $(JANSSON_LIBS)
nodist_libemcore_la_SOURCES = config/shipped.c
libemcore_la_SOURCES = \
	port/arena.c port/arena.h port/error.c port/error.h port/file.c port/file.h port/heap.c \
	port/heap.h port/library.c port/library.h port/list.h port/log.c port/log.h port/number.h \
	port/process.c port/process.h port/target.c port/target.h \
	port/runtime.c port/runtime.h port/text.c port/text.h port/thread.c port/thread.h \
	config/chains.c config/chains.h config/entries.c config/entries.h config/filter.c \
	config/filter.h config/keys.c config/keys.h config/load.c config/model.h config/shipped.h \
	config/warnings.c config/warnings.h config/write.c \
	profilers/collector.c profilers/collector.h profilers/count.c profilers/create.c \
	profilers/index.c profilers/index.h profilers/kind.h profilers/method_name.h \
	profilers/profile.c profilers/profile.h profilers/samples.c profilers/samples.h \
	profilers/scan.c profilers/scan.h profilers/slab.c profilers/slab.h profilers/slab_scan.c \
	profilers/store.c profilers/store.h \
	profilers/kinds/block.c profilers/kinds/edge.c profilers/kinds/flow.c profilers/kinds/flow.h \
	profilers/kinds/kinds.c profilers/kinds/kinds.h profilers/kinds/trace.c \
	profilers/kinds/value.c profilers/kinds/value.h profilers/kinds/value_record.c \
	profilers/kinds/value_site.h \
	reports/fast_decode.c reports/fast_decode.h \
	reports/check.c reports/check.h reports/compiles.c reports/compiles.h reports/decode.c \
	reports/decode.h reports/format.h reports/hash.h reports/merge.c reports/merge.h \
	reports/read.c reports/read.h \
	reports/report.c reports/shape.c reports/shape.h reports/snapshot.c \
	reports/snapshot.h reports/write.c reports/details.c reports/details.h reports/notes.c \
	reports/place.c reports/place.h reports/processes.c reports/save.c reports/save.h \
	reports/aside.c reports/aside.h reports/subtract.c reports/write.h \
	em/state/activity.c em/state/activity.h em/state/manager.c em/state/manager.h \
	em/state/method.c em/state/method.h em/state/sampling.c em/state/sampling.h \
	em/state/steps.c em/state/steps.h \
	em/output/explain.c em/output/explain.h em/output/files.c em/output/files.h \
	em/output/origin.c em/output/origin.h em/output/record.c em/output/record.h em/output/snapshot.c \
	em/output/unloaded.c em/output/unloaded.h \
	em/driver/create.c em/driver/dependencies.c em/driver/dependencies.h \
	em/driver/dispatch.c em/driver/dispatch.h em/driver/first_run.c em/driver/horizon.c \
	em/driver/job.c em/driver/job.h em/driver/job_profile.c em/driver/lookups.c \
	em/driver/preload.c em/driver/preload.h em/driver/promote.c em/driver/promote.h \
	em/driver/recompile.c em/driver/recompile.h em/driver/reports.c em/driver/requests.c \
	em/driver/threads.c em/driver/tick.c em/driver/unload.c em/driver/witnesses.c em/driver/witnesses.h \
	em/driver/work_orders.c em/driver/work_orders.h \
	em/machine/machine.c em/machine/machine.h em/machine/queries.c \
	em/parts/code_map.c em/parts/code_map.h \
	em/parts/event_log.c em/parts/event_log.h em/parts/queue.c em/parts/queue.h \
	em/parts/stats.c em/parts/stats.h em/parts/watch.c em/parts/watch.h \
	em/policy/cost_benefit.c em/policy/estimates.c em/policy/estimates.h em/policy/policy.h \
	em/policy/costs.c em/policy/costs.h em/policy/discards.h \
	em/policy/history.c em/policy/history.h em/policy/pace.c em/policy/pace.h \
	em/policy/price.c em/policy/price.h \
	em/policy/speeds.c em/policy/speeds.h em/policy/thresholds.c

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
include tools/emprof/coverage/Makefile.inc
include tools/emprof/page/Makefile.inc
include hosts/classfile/Makefile.inc
include hosts/openjdk/Makefile.inc
include hosts/openjdk/steer/Makefile.inc
include hosts/emvm/Makefile.inc
include hosts/postgres/Makefile.inc
include tests/unit/Makefile.inc
include bench/collector/Makefile.inc

# A module is linked again as it is installed, and needs the library to be in place by then.
LIBRARY_FIRST = install-pkglibLTLIBRARIES
$(LIBRARY_FIRST): install-libLTLIBRARIES
