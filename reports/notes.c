/* A snapshot's notes: sentences on what its counts leave out. There are few, so they are a list. */
#include "port/error.h"
#include "reports/snapshot.h"

#include <string.h>

enum {
    MAX_NOTES = 4096
};

static size_t place_of(const em_snapshot *snapshot, const char *text)
{
    size_t place = 0;
    while (place < snapshot->note_count && strcmp(snapshot->notes[place].text, text) != 0)
        place++;
    return place;
}

em_status em_snapshot_add_note(em_snapshot *snapshot, em_note_kind kind, const char *text,
                               em_error *error)
{
    REQUIRE(snapshot && text && (uint32_t)kind <= EM_NOTE_RUNNING, error);
    if (place_of(snapshot, text) < snapshot->note_count)
        return EM_OK;
    if (snapshot->note_count > MAX_NOTES)
        return EM_OK;
    if (snapshot->note_count == MAX_NOTES) {
        kind = EM_NOTE_GAP;
        text = "A profile keeps 4,096 notes, and this one had more.";
    }
    em_note *notes = emi_reserve(&snapshot->heap, snapshot->notes, sizeof *notes,
                                 &snapshot->note_capacity, snapshot->note_count + 1);
    if (!notes)
        return FAIL_MEMORY(error);
    snapshot->notes = notes;
    const char *copy = emi_arena_text(&snapshot->arena, text, strlen(text));
    if (!copy)
        return FAIL_MEMORY(error);
    notes[snapshot->note_count++] = (em_note){kind, copy};
    return EM_OK;
}

bool emi_snapshot_remove_note(em_snapshot *snapshot, const char *text)
{
    const size_t place = place_of(snapshot, text);
    if (place == snapshot->note_count)
        return false;
    em_note *note = &snapshot->notes[place];
    memmove(note, note + 1, (--snapshot->note_count - place) * sizeof *note);
    return true;
}

const em_note *em_snapshot_note(const em_snapshot *snapshot, size_t index)
{
    return snapshot && index < snapshot->note_count ? &snapshot->notes[index] : NULL;
}
