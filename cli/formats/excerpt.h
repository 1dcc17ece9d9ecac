/* Text from a file, made fit for a message. */
#ifndef CLI_FORMATS_EXCERPT_H
#define CLI_FORMATS_EXCERPT_H

typedef struct {
    char text[48];
} excerpt;

/* Cuts the text at the start of a character, and hides what would disturb a terminal. */
excerpt excerpt_of(const char *text);

#endif
