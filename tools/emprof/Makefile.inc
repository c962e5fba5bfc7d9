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
	tools/emprof/scope.c tools/emprof/scope.h tools/emprof/narrow.c tools/emprof/narrow.h \
	tools/emprof/child.c tools/emprof/child.h tools/emprof/diff/changes.c tools/emprof/diff/fitness.c \
	tools/emprof/export/callgrind.c tools/emprof/export/dot.c tools/emprof/export/export.c \
	tools/emprof/export/export.h tools/emprof/export/html.c tools/emprof/export/layout.c \
	tools/emprof/export/layout.h tools/emprof/export/page_data.c \
	tools/emprof/export/page_data.h tools/emprof/export/source.c \
	tools/emprof/export/source.h tools/emprof/export/trace.c
