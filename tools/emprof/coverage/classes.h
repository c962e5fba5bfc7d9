/* The class files of folders and jars. */
#ifndef EMPROF_CLASSES_H
#define EMPROF_CLASSES_H

#include "hosts/classfile/class.h"
#include "tools/emprof/options.h"

typedef void class_visitor(const struct cf_class *cls, void *context);

/* A path is a class file, a jar, or a folder of either. Of two classes of one name the first is
 * taken, as on a class path. A path with no class, or a damaged file, ends the tool. */
void read_classes(struct words paths, class_visitor *visit, void *context);

#endif
