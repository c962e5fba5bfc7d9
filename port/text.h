/* Names and numbers as people read them. A name is any bytes, usually UTF-8 or Java's modified
 * UTF-8. */
#ifndef PORT_TEXT_H
#define PORT_TEXT_H

#include "port/error.h"

/* Added to a byte that is no part of a character. */
#define STRAY_BYTE UINT32_C(0x110000)

/* Reads one character and moves past it. Java's two-byte zero and its surrogate pairs are
 * understood; a lone surrogate comes back as itself. */
uint32_t emi_next_character(const char **text);

enum {
    SHOWN_SIZE = 8
};

/* A character as em_printable shows it. Returns the length; `shown` may have no terminator. */
size_t emi_show_character(uint32_t c, char shown[SHOWN_SIZE]);

/* "10,000" */
struct grouped {
    char text[28];
};
struct grouped emi_grouped(uint64_t number);

/* "4.2 ms", from nanoseconds. */
struct grouped emi_duration(double time);

/* A sentence that is put together in the caller's buffer, and cut where that ends. */
struct text {
    char *buffer; /* always terminated */
    size_t size;
};

PRINTF_LIKE(2) void emi_say(struct text *text, const char *format, ...);

#endif
