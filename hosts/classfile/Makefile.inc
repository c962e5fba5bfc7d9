noinst_LTLIBRARIES += libclassfile.la
libclassfile_la_SOURCES = \
	hosts/classfile/bytes.h \
	hosts/classfile/calls.c hosts/classfile/calls.h \
	hosts/classfile/checksum.c \
	hosts/classfile/class.c hosts/classfile/class.h \
	hosts/classfile/describe.h \
	hosts/classfile/error.c hosts/classfile/error.h \
	hosts/classfile/graph.c hosts/classfile/graph.h \
	hosts/classfile/lines.c \
	hosts/classfile/opcodes.c hosts/classfile/opcodes.h \
	hosts/classfile/pool.c hosts/classfile/pool.h \
	hosts/classfile/smap.c hosts/classfile/smap.h
