#include "port/text.h"

#include <em/report.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

static bool is_surrogate(uint32_t character, uint32_t first)
{
    return character >= first && character < first + 0x400;
}

static uint32_t next_sequence(const char **text)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)*text;
    const uint32_t lead = bytes[0];
    *text += 1;
    if (lead < 0x80)
        return lead;
    if (lead < 0xC0 || lead > 0xF4)
        return STRAY_BYTE + lead;
    const uint32_t more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    uint32_t character = lead & (0x3FU >> more);
    for (uint32_t i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return STRAY_BYTE + lead;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    const bool java_zero = more == 1 && character == 0;
    if ((character < least[more] && !java_zero) || character >= STRAY_BYTE)
        return STRAY_BYTE + lead;
    *text += more;
    return character;
}

uint32_t emi_next_character(const char **text)
{
    const uint32_t high = next_sequence(text);
    if (!is_surrogate(high, 0xD800) || !**text)
        return high;
    const char *after = *text;
    const uint32_t low = next_sequence(&after);
    if (!is_surrogate(low, 0xDC00))
        return high;
    *text = after;
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

/* Controls, line separators, marks that reorder text, and halves of characters. */
static bool is_unprintable(uint32_t c)
{
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069) || (c >= 0xD800 && c < 0xE000);
}

size_t emi_show_character(uint32_t c, char shown[SHOWN_SIZE])
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    if (c >= STRAY_BYTE)
        return (size_t)snprintf(shown, SHOWN_SIZE, "\\x%02" PRIX32, (c - STRAY_BYTE) & 0xFF);
    if (is_unprintable(c))
        return (size_t)snprintf(shown, SHOWN_SIZE, "\\u%04" PRIX32, c & 0xFFFF);
    const size_t more = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    for (size_t i = more; i > 0; i--, c >>= 6)
        shown[i] = (char)(0x80 | (c & 0x3F));
    shown[0] = (char)(leads[more] | c);
    return more + 1;
}

size_t em_printable(const char *name, char *buffer, size_t size)
{
    size_t needed = 0;
    size_t written = 0;
    while (name && *name) {
        char shown[SHOWN_SIZE];
        const size_t length = emi_show_character(emi_next_character(&name), shown);
        needed += length;
        if (buffer && needed < size) {
            memcpy(buffer + written, shown, length);
            written = needed;
        }
    }
    if (buffer && size > 0)
        buffer[written] = '\0';
    return needed;
}

struct grouped emi_grouped(uint64_t number)
{
    char digits[21];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, number);
    struct grouped grouped = {{0}};
    char *out = grouped.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return grouped;
}

void emi_say(struct text *text, const char *format, ...)
{
    const size_t used = strlen(text->buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->buffer + used, text->size - used, format, arguments);
    va_end(arguments);
}

/* Whole numbers only, so that the host's locale cannot change the point. */
struct grouped emi_duration(double time)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; unit < 3 && time >= 999.5; unit++)
        time /= 1000;
    const unsigned long long tenths = time < 1e15 ? (unsigned long long)(time * 10 + 0.5) : 0;
    struct grouped shown;
    if (tenths < 100 && tenths % 10 != 0)
        snprintf(shown.text, sizeof shown.text, "%llu.%llu %s", tenths / 10, tenths % 10,
                 units[unit]);
    else
        snprintf(shown.text, sizeof shown.text, "%.0f %s", time, units[unit]);
    return shown;
}
