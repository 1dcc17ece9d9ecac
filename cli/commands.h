/* Each command takes its own arguments, with its name first, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int edit_command(int argc, char **argv);
int search_command(int argc, char **argv);
int viterbi_command(int argc, char **argv);
int wtheta_command(int argc, char **argv);
int scan_command(int argc, char **argv);
int compact_command(int argc, char **argv);
int sort_command(int argc, char **argv);
int info_command(int argc, char **argv);
int selftest_command(int argc, char **argv);
int tune_command(int argc, char **argv);

#endif
