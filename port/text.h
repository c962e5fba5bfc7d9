/* Names and numbers as people read them. A name is any bytes, usually UTF-8 or Java's modified
 * UTF-8. */
#ifndef PORT_TEXT_H
#define PORT_TEXT_H

#include <stddef.h>
#include <stdint.h>

/* Added to a byte that is no part of a character. */
#define STRAY_BYTE UINT32_C(0x110000)

/* Reads one character and moves past it. Java's two-byte zero and its surrogate pairs are
 * understood; a lone surrogate comes back as itself. */
uint32_t emi_next_character(const char **text);

/* "10,000" */
struct grouped {
    char text[28];
};
struct grouped emi_grouped(uint64_t number);

#endif
