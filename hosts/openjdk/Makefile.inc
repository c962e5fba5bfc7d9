PROBE_SOURCES = hosts/openjdk/embed.sh hosts/openjdk/java/EmProbe.java hosts/openjdk/java/Thread.java
EXTRA_DIST += $(PROBE_SOURCES)

if BUILD_AGENT
pkglib_LTLIBRARIES += libemagent.la
libemagent_la_CPPFLAGS = $(AM_CPPFLAGS) $(JNI_CFLAGS)
libemagent_la_LDFLAGS = -module -avoid-version -shared -export-symbols-regex '^Agent_'
libemagent_la_LIBADD = libclassfile.la
nodist_libemagent_la_SOURCES = hosts/openjdk/probe_class.c
libemagent_la_SOURCES = \
	hosts/openjdk/agent.c hosts/openjdk/options.c hosts/openjdk/options.h \
	hosts/openjdk/base/jvm.c hosts/openjdk/base/jvm.h \
	hosts/openjdk/base/program.c hosts/openjdk/base/program.h hosts/openjdk/base/text.h \
	hosts/openjdk/base/vm_tables.c hosts/openjdk/base/vm_tables.h \
	hosts/openjdk/count/classes.c hosts/openjdk/count/classes.h \
	hosts/openjdk/count/counters.c hosts/openjdk/count/counters.h \
	hosts/openjdk/count/early.c hosts/openjdk/count/early.h \
	hosts/openjdk/count/flush.c hosts/openjdk/count/flush.h \
	hosts/openjdk/count/host.c hosts/openjdk/count/host.h \
	hosts/openjdk/count/jacoco.c hosts/openjdk/count/jacoco.h \
	hosts/openjdk/count/jdk.c hosts/openjdk/count/jdk.h \
	hosts/openjdk/count/loaders.c hosts/openjdk/count/loaders.h \
	hosts/openjdk/count/method.c hosts/openjdk/count/method.h \
	hosts/openjdk/count/notes.c hosts/openjdk/count/notes.h \
	hosts/openjdk/count/probes.c hosts/openjdk/count/probes.h \
	hosts/openjdk/count/steps.c hosts/openjdk/count/steps.h \
	hosts/openjdk/count/stripes.c hosts/openjdk/count/stripes.h \
	hosts/openjdk/rewrite/align.c hosts/openjdk/rewrite/align.h \
	hosts/openjdk/rewrite/buffer.c hosts/openjdk/rewrite/buffer.h \
	hosts/openjdk/rewrite/checkpoints.c hosts/openjdk/rewrite/checkpoints.h \
	hosts/openjdk/rewrite/code.c hosts/openjdk/rewrite/code.h \
	hosts/openjdk/rewrite/frames.c hosts/openjdk/rewrite/frames.h \
	hosts/openjdk/rewrite/meters.c hosts/openjdk/rewrite/meters.h hosts/openjdk/rewrite/calls.h \
	hosts/openjdk/rewrite/monitors.c hosts/openjdk/rewrite/monitors.h \
	hosts/openjdk/rewrite/plan.c hosts/openjdk/rewrite/plan.h \
	hosts/openjdk/rewrite/rewriter.c hosts/openjdk/rewrite/rewriter.h \
	hosts/openjdk/rewrite/sites.c hosts/openjdk/rewrite/sites.h \
	hosts/openjdk/rewrite/tables.c hosts/openjdk/rewrite/tables.h \
	hosts/openjdk/rewrite/throws.c hosts/openjdk/rewrite/throws.h

if STANDALONE_AGENT
# libem's objects, since libemcore.la would bring the shared libraries with it.
libemagent_la_LIBADD += $(libemcore_la_OBJECTS)
EXTRA_libemagent_la_DEPENDENCIES = libemcore.la
libemagent_la_LDFLAGS += $(STANDALONE_LDFLAGS) -Wl,--wrap=arc4random_buf
libemagent_la_SOURCES += hosts/openjdk/standalone/random.c hosts/openjdk/standalone/streams.c
agentdir = $(pkglibdir)
dist_agent_DATA = hosts/openjdk/standalone/NOTICE
else
libemagent_la_LIBADD += libem.la
endif

pkglib_LTLIBRARIES += libemlaunch.la
libemlaunch_la_LDFLAGS = -module -avoid-version -shared \
	-export-symbols-regex '^(vfprintf|__vfprintf_chk|pthread_attr_setstacksize|getenv|JLI_Launch|__asan_default_options)$$'
libemlaunch_la_SOURCES = \
	hosts/openjdk/launch/archive.c hosts/openjdk/launch/archive.h \
	hosts/openjdk/launch/launch.c hosts/openjdk/launch/launch.h

CLEANFILES += hosts/openjdk/probe_class.c
hosts/openjdk/probe_class.c: $(PROBE_SOURCES)
	$(AM_V_GEN)$(MKDIR_P) hosts/openjdk && $(SHELL) $(srcdir)/hosts/openjdk/embed.sh \
		"$(JAVA_HOME)/bin/javac" $(srcdir)/hosts/openjdk/java $@.classes >$@.new && mv $@.new $@
endif
