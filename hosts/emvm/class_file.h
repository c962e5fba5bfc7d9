/* A class file that a loader has read, and frees when it goes. */
#ifndef EMVM_CLASS_FILE_H
#define EMVM_CLASS_FILE_H

#include "hosts/classfile/class.h"
#include "hosts/emvm/object.h"

struct class_file {
    struct cf_class parsed;
    struct class_file *next;
    uint8_t bytes[];
};

void loader_keep_file(struct loader *loader, struct class_file *file);

#endif
