emprof_SOURCES += \
	tools/emprof/coverage/classes.c tools/emprof/coverage/classes.h \
	tools/emprof/coverage/coverage.c tools/emprof/coverage/coverage.h \
	tools/emprof/coverage/generated.c tools/emprof/coverage/generated.h \
	tools/emprof/coverage/lcov.c
