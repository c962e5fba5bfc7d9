emprof_SOURCES += \
	tools/emprof/coverage/choices.c tools/emprof/coverage/cleanups.c tools/emprof/coverage/filters.h \
	tools/emprof/coverage/classes.c tools/emprof/coverage/classes.h \
	tools/emprof/coverage/collect.c tools/emprof/coverage/collect.h \
	tools/emprof/coverage/coverage.c tools/emprof/coverage/coverage.h \
	tools/emprof/coverage/folders.c tools/emprof/coverage/folders.h \
	tools/emprof/coverage/generated.c tools/emprof/coverage/generated.h \
	tools/emprof/coverage/listing.c tools/emprof/coverage/listing.h \
	tools/emprof/coverage/measure.c tools/emprof/coverage/measure.h \
	tools/emprof/coverage/versions.c tools/emprof/coverage/versions.h \
	tools/emprof/coverage/reports.h \
	tools/emprof/coverage/jacoco.c tools/emprof/coverage/lcov.c tools/emprof/coverage/summary.c
