bin_PROGRAMS += emprof
dist_man_MANS += tools/emprof/emprof.1
emprof_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(ZIP_CFLAGS) -iquote .
emprof_LDADD = libem.la libclassfile.la $(JANSSON_LIBS) -lm
# The prefix may be moved.
emprof_LDFLAGS = -Wl,-rpath,'$$ORIGIN/$(shell realpath -ms --relative-to="$(bindir)" "$(libdir)")'
emprof_SOURCES = \
	hosts/openjdk/launch/launch.h \
	tools/emprof/callers.c tools/emprof/child.c tools/emprof/child.h tools/emprof/commands.h \
	tools/emprof/configuration.c tools/emprof/configuration.h \
	tools/emprof/environment.c tools/emprof/environment.h tools/emprof/events.c tools/emprof/export.c \
	tools/emprof/launch.c tools/emprof/main.c tools/emprof/merge.c tools/emprof/show.c tools/emprof/top.c \
	tools/emprof/totals.c tools/emprof/totals.h \
	tools/emprof/base/fail.c tools/emprof/base/fail.h tools/emprof/base/files.c tools/emprof/base/files.h \
	tools/emprof/base/options.c tools/emprof/base/options.h \
	tools/emprof/base/scope.c tools/emprof/base/scope.h \
	tools/emprof/base/terminal.c tools/emprof/base/terminal.h \
	tools/emprof/base/text.c tools/emprof/base/text.h \
	tools/emprof/profile/flow.c tools/emprof/profile/flow.h \
	tools/emprof/profile/match.c tools/emprof/profile/match.h \
	tools/emprof/profile/origin.c tools/emprof/profile/origin.h \
	tools/emprof/profile/outcomes.c tools/emprof/profile/outcomes.h \
	tools/emprof/profile/profile.c tools/emprof/profile/profile.h \
	tools/emprof/profile/story.c tools/emprof/profile/story.h \
	tools/emprof/calls/graph.c tools/emprof/calls/graph.h \
	tools/emprof/calls/inclusive.c tools/emprof/calls/inclusive.h \
	tools/emprof/calls/types.c tools/emprof/calls/types.h \
	tools/emprof/calls/unfinished.c tools/emprof/calls/unfinished.h \
	tools/emprof/read/narrow.c tools/emprof/read/narrow.h \
	tools/emprof/read/read.c tools/emprof/read/read.h \
	tools/emprof/export/callgrind.c tools/emprof/export/dot.c tools/emprof/export/formats.h \
	tools/emprof/export/html.c tools/emprof/export/layout.c tools/emprof/export/layout.h \
	tools/emprof/export/page_data.c tools/emprof/export/page_data.h \
	tools/emprof/export/source.c tools/emprof/export/source.h tools/emprof/export/trace.c \
	tools/emprof/diff/changes.c tools/emprof/diff/compare.h \
	tools/emprof/diff/diff.c tools/emprof/diff/diff.h tools/emprof/diff/fitness.c \
	tools/emprof/diff/gate.c tools/emprof/diff/growth.c tools/emprof/diff/shares.c
