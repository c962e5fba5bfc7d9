/* The profile that a run starts from. A run asks about every method that it calls, but compiles
 * few, so a method's line stays text until a compiler reads it. Any thread may ask. */
#ifndef REPORTS_SAVED_H
#define REPORTS_SAVED_H

#include <em/snapshot.h>

struct saved;

/* The members of an em_method_record that say how much the method ran. */
struct saved_run {
    uint64_t copies;
    uint64_t calls;
    uint64_t opcodes;
    uint64_t top_backedge;
    const char *step;
    const em_named_count *times;
    uint32_t time_count;
    bool has_block_counts;
    bool has_edge_counts;
};

/* A name in parts, the last of which is NULL. A checksum of 0 matches any. */
struct saved_key {
    const char *const *parts;
    uint32_t checksum;
};

/* Refuses a file that is cut short or damaged, as em_snapshot_read does. */
em_status emi_saved_open(const char *path, const em_allocator *allocator, struct saved **saved,
                         em_error *error);
void emi_saved_close(struct saved *saved);

/* It has the profile's figures. NULL for NULL. */
const em_snapshot *emi_saved_figures(const struct saved *saved);

/* Both give EM_ERROR_NOT_FOUND, or EM_ERROR_STALE if the name has only other checksums, with no
 * message. A method may have a run but no record, if it has no counts or values for a compiler.
 * What they return lasts until the profile is closed. */
em_status emi_saved_run(struct saved *saved, struct saved_key key, struct saved_run *run,
                        em_error *error);
em_status emi_saved_record(struct saved *saved, struct saved_key key,
                           const em_method_record **record, em_error *error);

#endif
