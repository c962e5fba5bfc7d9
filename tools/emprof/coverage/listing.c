#include "tools/emprof/coverage/listing.h"

#include "tools/emprof/base/fail.h"

#include <stdlib.h>
#include <string.h>

static uint8_t common_opcode(uint8_t opcode)
{
    switch (opcode) {
    case OP_LDC_W:
        return OP_LDC;
    case OP_GOTO_W:
        return OP_GOTO;
    case OP_TABLESWITCH:
        return OP_LOOKUPSWITCH;
    case OP_INVOKEINTERFACE:
        return OP_INVOKEVIRTUAL;
    default:
        return opcode;
    }
}

static void decode(const struct listing *listing, struct instruction *item)
{
    const uint8_t *code = listing->code->bytes;
    const uint8_t *at = code + item->offset;
    const uint32_t size = item[1].offset - item->offset;
    const enum cf_flow flow = cf_flow_at(code, item->offset);
    item->opcode = common_opcode(at[*at == OP_WIDE]);
    if (*at >= OP_ILOAD_0 && *at <= OP_ALOAD_3) {
        item->opcode = (uint8_t)(OP_ILOAD + (*at - OP_ILOAD_0) / 4);
        item->operand = (uint32_t)(*at - OP_ILOAD_0) % 4;
    } else if (*at >= OP_ISTORE_0 && *at <= OP_ASTORE_3) {
        item->opcode = (uint8_t)(OP_ISTORE + (*at - OP_ISTORE_0) / 4);
        item->operand = (uint32_t)(*at - OP_ISTORE_0) % 4;
    } else if (flow == CF_FLOW_BRANCH || flow == CF_FLOW_JUMP) {
        item->operand = listing->indexes[cf_branch_target(code, item->offset)];
    } else if (flow != CF_FLOW_SWITCH && size > 1) {
        item->operand = size == 2 ? at[1] : cf_u2(at + 1 + (*at == OP_WIDE));
    }
}

struct listing listing_read(const struct cf_class *cls, const struct cf_code *code,
                            const char *name)
{
    struct listing listing = {cls, code};
    struct cf_error error;
    if (!cf_graph_build(code, &listing.graph, &error))
        fail("%s has malformed code: %s", name, error.message);
    listing.items = allocate(code->length + 1, sizeof *listing.items);
    listing.indexes = allocate(code->length + 1, sizeof *listing.indexes);
    uint32_t line_count = 0;
    struct cf_line *lines = require_memory(cf_lines(cls, code, &line_count));
    for (uint32_t offset = 0, entries = 0; offset < code->length;
         offset += cf_instruction_length(code->bytes, code->length, offset)) {
        while (entries < line_count && lines[entries].offset <= offset)
            entries++;
        const uint32_t at = listing.indexes[offset] = listing.count++;
        listing.items[at] = (struct instruction){offset, entries ? lines[entries - 1].line : 0,
                                                 .original = at, .fork = at};
    }
    free(lines);
    listing.indexes[code->length] = listing.count;
    listing.items[listing.count].offset = code->length;
    for (uint32_t i = 0; i < listing.count; i++)
        decode(&listing, &listing.items[i]);
    return listing;
}

void listing_free(struct listing *listing)
{
    cf_graph_free(&listing->graph);
    free(listing->items);
    free(listing->indexes);
}

uint32_t way_count(const struct listing *listing, uint32_t at)
{
    const uint32_t offset = listing->items[at].offset;
    const enum cf_flow flow = cf_flow_at(listing->code->bytes, offset);
    if (flow == CF_FLOW_SWITCH)
        return 1 + cf_switch_at(listing->code->bytes, offset).count;
    return flow == CF_FLOW_BRANCH ? 2 : flow != CF_FLOW_END;
}

uint32_t way_target(const struct listing *listing, uint32_t at, uint32_t way)
{
    const struct instruction *item = &listing->items[at];
    if (item->opcode != OP_LOOKUPSWITCH)
        return way > 0 || item->opcode == OP_GOTO ? item->operand : at + 1;
    const struct cf_switch table = cf_switch_at(listing->code->bytes, item->offset);
    return listing->indexes[way ? cf_switch_target(&table, way - 1) : table.default_target];
}

struct cf_handler handler_at(const struct listing *listing, uint32_t number)
{
    const struct cf_handler handler = cf_handler_at(listing->code, number);
    const uint32_t *indexes = listing->indexes;
    return (struct cf_handler){(uint16_t)indexes[handler.start], (uint16_t)indexes[handler.end],
                               (uint16_t)indexes[handler.target], handler.catch_type};
}

bool is_one_line(const struct listing *listing, uint32_t first, uint32_t end)
{
    while (first + 1 < end && listing->items[first].line == listing->items[first + 1].line)
        first++;
    return first + 1 >= end;
}

void mark_added(struct listing *listing, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        listing->items[i].is_added = true;
        listing->items[i].fork = CF_NONE;
    }
}

uint32_t original_of(struct listing *listing, uint32_t at)
{
    struct instruction *items = listing->items;
    while (items[at].original != at)
        at = items[at].original = items[items[at].original].original;
    return at;
}

static bool is_word(const char *text, const char *word, size_t length)
{
    return text && strncmp(text, word, length) == 0 && text[length] == '\0';
}

static bool has_operand(struct match *match, uint32_t operand, const char *word, size_t length)
{
    if (length == 1) {
        uint32_t *letter = &match->letters[*word - 'a'];
        *letter = *letter ? *letter : operand + 1;
        return *letter == operand + 1;
    }
    const struct cf_class *cls = match->listing->cls;
    struct cf_reference member;
    if (cf_reference_at(cls, operand, &member))
        return is_word(member.name, word, length) || is_word(member.class_name, word, length);
    return is_word(cf_text(cls, operand, CF_CLASS), word, length);
}

bool take(struct match *match, const char *shape)
{
    struct match tried = *match;
    for (; *shape; shape += strspn(shape, ", "), tried.at++) {
        if (tried.at >= tried.listing->count)
            return false;
        const struct instruction *item = &tried.listing->items[tried.at];
        const char *name = cf_opcode_name(item->opcode);
        size_t length = strcspn(shape, ", ");
        if (*shape != '*' && (strncasecmp(name, shape, length) != 0 || name[length]))
            return false;
        shape += length;
        if (*shape != ' ')
            continue;
        length = strcspn(++shape, ",");
        if (!has_operand(&tried, item->operand, shape, length))
            return false;
        shape += length;
    }
    *match = tried;
    return true;
}
