if BUILD_AGENT
libemagent_la_SOURCES += \
	hosts/openjdk/steer/callees.c hosts/openjdk/steer/callees.h \
	hosts/openjdk/steer/compilers.c hosts/openjdk/steer/compilers.h \
	hosts/openjdk/steer/cores.c hosts/openjdk/steer/cores.h \
	hosts/openjdk/steer/counts.c hosts/openjdk/steer/counts.h \
	hosts/openjdk/steer/flags.c hosts/openjdk/steer/flags.h \
	hosts/openjdk/steer/hotspot.c hosts/openjdk/steer/hotspot.h \
	hosts/openjdk/steer/inbox.c hosts/openjdk/steer/inbox.h \
	hosts/openjdk/steer/interpreted.c hosts/openjdk/steer/interpreted.h \
	hosts/openjdk/steer/observe.c hosts/openjdk/steer/observe.h \
	hosts/openjdk/steer/redefinition.c hosts/openjdk/steer/redefinition.h \
	hosts/openjdk/steer/registry.c hosts/openjdk/steer/registry.h \
	hosts/openjdk/steer/requests.c hosts/openjdk/steer/requests.h \
	hosts/openjdk/steer/sampler.c hosts/openjdk/steer/sampler.h \
	hosts/openjdk/steer/steer.c hosts/openjdk/steer/steer.h \
	hosts/openjdk/steer/summary.c hosts/openjdk/steer/summary.h
endif
