#include "hosts/openjdk/rewrite/frames.h"

enum frame_form {
    SHORT_DELTAS = 64, /* forms 0 to 63 are SAME, and 64 to 127 ONE_ITEM, with the delta inside */
    FIRST_RESERVED = 128,
    ONE_ITEM = 247,
    SAME = 251, /* the three forms below it drop locals, and the three above add them */
    FULL = 255
};

enum type_tag {
    TYPE_OBJECT = 7,
    TYPE_UNINITIALIZED = 8
};

struct frame_writer {
    const struct layout *layout;
    struct buffer *out;
    uint32_t next_offset; /* what a delta of 0 would mean */
    size_t count;
};

static const struct place *instruction_at(const struct layout *layout, uint32_t offset)
{
    return offset < layout->code->length && layout->places[offset].is_instruction
               ? &layout->places[offset]
               : NULL;
}

static bool put_types(struct frame_writer *writer, struct cf_cursor *in, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t tag = cf_take_u1(in);
        if (tag > TYPE_UNINITIALIZED || in->overrun)
            return false;
        put_number(writer->out, 1, tag);
        if (tag == TYPE_OBJECT)
            put_number(writer->out, 2, cf_take_u2(in));
        if (tag == TYPE_UNINITIALIZED) {
            const struct place *creation = instruction_at(writer->layout, cf_take_u2(in));
            if (!creation)
                return false;
            put_number(writer->out, 2, creation->instruction);
        }
    }
    return true;
}

static bool put_counted_types(struct frame_writer *writer, struct cf_cursor *in)
{
    const uint16_t count = cf_take_u2(in);
    put_number(writer->out, 2, count);
    return put_types(writer, in, count);
}

/* `form` is a long form, and `in` is at the frame's types. */
static bool put_frame(struct frame_writer *writer, uint32_t offset, uint32_t form,
                      struct cf_cursor *in)
{
    const uint32_t delta = offset - writer->next_offset;
    writer->next_offset = offset + 1;
    writer->count++;
    if (delta < SHORT_DELTAS && (form == SAME || form == ONE_ITEM))
        put_number(writer->out, 1, form == SAME ? delta : SHORT_DELTAS + delta);
    else
        put_number(writer->out, 3, form << 16 | delta);
    if (form == FULL) {
        const bool has_locals = put_counted_types(writer, in);
        return has_locals && put_counted_types(writer, in);
    }
    return put_types(writer, in, form > SAME ? form - SAME : form == ONE_ITEM);
}

/* Writes the frame at each of the place's trampolines, and at its label. */
static bool put_frames(struct frame_writer *writer, const struct place *place, uint32_t form,
                       struct cf_cursor *in)
{
    const struct cf_cursor types = *in;
    for (uint32_t i = 0; i <= place->trampolines; i++) {
        const uint32_t offset = i < place->trampolines ? place_trampoline(place, i) : place->label;
        struct cf_cursor copy = types;
        if (!put_frame(writer, offset, form, i == 0 ? in : &copy))
            return false;
        if (form != FULL && form != ONE_ITEM)
            form = SAME;
    }
    return true;
}

/* No locals, and the exception on the stack. */
static void put_rescue_frame(struct frame_writer *writer)
{
    const struct layout *layout = writer->layout;
    const uint32_t throwable = layout->rescue->throwable;
    const uint8_t types[] = {
        0, 0, 0, 1, TYPE_OBJECT, (uint8_t)(throwable >> 8), (uint8_t)throwable};
    put_frame(writer, layout->places[layout->code->length].start, FULL,
              &(struct cf_cursor){types, sizeof types});
}

bool frames_write(const struct layout *layout, struct cf_cursor *in, struct buffer *out)
{
    struct frame_writer writer = {.layout = layout, .out = out};
    const size_t count_at = out->size;
    put_number(out, 2, 0);
    for (uint32_t left = cf_take_u2(in), offset = 0; left > 0; left--, offset++) {
        uint32_t form = cf_take_u1(in);
        if (form >= FIRST_RESERVED && form < ONE_ITEM)
            return false;
        offset += form < FIRST_RESERVED ? form % SHORT_DELTAS : cf_take_u2(in);
        if (form < FIRST_RESERVED)
            form = form < SHORT_DELTAS ? SAME : ONE_ITEM;
        const struct place *place = instruction_at(layout, offset);
        if (in->overrun || !place || !put_frames(&writer, place, form, in))
            return false;
    }
    if (layout->rescue)
        put_rescue_frame(&writer);
    set_number(out, count_at, 2, writer.count);
    return true;
}
