# The quick compiler, and the record of compiled code. Both are part of the VM.
EMVM_QUICK_FILES = \
	hosts/emvm/code/code.c hosts/emvm/code/code.h hosts/emvm/code/pool.h \
	hosts/emvm/code/sampler.c hosts/emvm/code/sampler.h \
	hosts/emvm/quick/arithmetic.c \
	hosts/emvm/quick/body.h \
	hosts/emvm/quick/calls.c \
	hosts/emvm/quick/control.c \
	hosts/emvm/quick/frame.c \
	hosts/emvm/quick/objects.c \
	hosts/emvm/quick/probes.c \
	hosts/emvm/quick/quick.c hosts/emvm/quick/quick.h \
	hosts/emvm/quick/slow.c \
	hosts/emvm/quick/space.c hosts/emvm/quick/space.h \
	hosts/emvm/quick/stubs.c hosts/emvm/quick/stubs.h \
	hosts/emvm/quick/trivial.c \
	hosts/emvm/quick/writer.c hosts/emvm/quick/writer.h \
	hosts/emvm/quick/x86.c hosts/emvm/quick/x86.h
