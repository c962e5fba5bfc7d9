bin_PROGRAMS += emprof
dist_man_MANS += tools/emprof/emprof.1
emprof_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(ZIP_CFLAGS) -iquote .
emprof_LDADD = libem.la libclassfile.la $(JANSSON_LIBS) -lm
# The prefix may be moved.
emprof_LDFLAGS = -Wl,-rpath,'$$ORIGIN/$(shell realpath -ms --relative-to="$(bindir)" "$(libdir)")'
emprof_SOURCES = \
	tools/emprof/configuration.c tools/emprof/configuration.h tools/emprof/environment.c \
	tools/emprof/environment.h hosts/openjdk/launch/launch.h \
	tools/emprof/commands.h tools/emprof/events.c tools/emprof/fail.c tools/emprof/fail.h \
	tools/emprof/files.c tools/emprof/files.h tools/emprof/flow.c tools/emprof/flow.h \
	tools/emprof/main.c tools/emprof/match.c tools/emprof/match.h tools/emprof/merge.c \
	tools/emprof/options.c tools/emprof/options.h tools/emprof/origin.c tools/emprof/origin.h \
	tools/emprof/outcomes.c \
	tools/emprof/outcomes.h tools/emprof/profile.c \
	tools/emprof/profile.h tools/emprof/launch.c tools/emprof/show.c tools/emprof/story.c \
	tools/emprof/story.h tools/emprof/terminal.c tools/emprof/terminal.h tools/emprof/text.c \
	tools/emprof/text.h tools/emprof/top.c tools/emprof/totals.c tools/emprof/totals.h \
	tools/emprof/calls/callers.c tools/emprof/calls/graph.c tools/emprof/calls/graph.h \
	tools/emprof/calls/inclusive.c tools/emprof/calls/inclusive.h tools/emprof/calls/types.c \
	tools/emprof/calls/types.h tools/emprof/calls/unfinished.c tools/emprof/calls/unfinished.h \
	tools/emprof/diff/compare.h tools/emprof/diff/diff.c \
	tools/emprof/diff/gate.c tools/emprof/diff/growth.c tools/emprof/diff/shares.c \
	tools/emprof/export/callgrind.c tools/emprof/export/classes.c \
	tools/emprof/export/classes.h tools/emprof/export/coverage.c \
	tools/emprof/export/coverage.h tools/emprof/export/dot.c tools/emprof/export/export.c \
	tools/emprof/export/export.h tools/emprof/export/generated.c \
	tools/emprof/export/generated.h tools/emprof/export/html.c tools/emprof/export/layout.c \
	tools/emprof/export/layout.h tools/emprof/export/lcov.c tools/emprof/export/page_data.c \
	tools/emprof/export/page_data.h tools/emprof/export/source.c \
	tools/emprof/export/source.h tools/emprof/export/trace.c

# The page's files are compiled in, as lists of bytes. Its scripts run in this order.
PAGE_JS = \
	tools/emprof/page/base.js tools/emprof/page/address.js tools/emprof/page/summary.js \
	tools/emprof/page/search.js tools/emprof/page/views.js tools/emprof/page/table.js \
	tools/emprof/page/timeline.js tools/emprof/page/graph.js tools/emprof/page/flow.js \
	tools/emprof/page/calls.js tools/emprof/page/method.js tools/emprof/page/groups.js \
	tools/emprof/page/main.js
PAGE_BYTES = \
	tools/emprof/page/markup.inc tools/emprof/page/style.inc tools/emprof/page/script.inc
EXTRA_DIST += tools/emprof/page/page.html tools/emprof/page/page.css \
	tools/emprof/page/data.d.ts $(PAGE_JS)
BUILT_SOURCES += $(PAGE_BYTES)
CLEANFILES += $(PAGE_BYTES)

tools/emprof/page/markup.inc: tools/emprof/page/page.html
tools/emprof/page/style.inc: tools/emprof/page/page.css
tools/emprof/page/script.inc: $(PAGE_JS)
$(PAGE_BYTES):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g' >$@
