/* The shipped .emconf files, compiled in so that they are found wherever the library is. */
#ifndef CONFIG_SHIPPED_H
#define CONFIG_SHIPPED_H

struct shipped_config {
    const char *name;
    const char *text;
};

/* Made by config/embed.sh. It ends with one that has no name. */
extern const struct shipped_config emi_shipped_configs[];

#endif
