#pragma once

// Tutorials call these to keep a console window open. They take a key if one is there, and never wait for one.

#include <poll.h>
#include <stdio.h>

static inline int kbhit(void) {
  struct pollfd input = {0, POLLIN, 0};
  return stdin->_IO_read_ptr < stdin->_IO_read_end || poll(&input, 1, 0) > 0;
}
static inline int getch(void) {
  const int key = kbhit() ? getchar() : EOF;
  return key == EOF ? '\r' : key;
}
static inline int getche(void) { return getch(); }
static inline void clrscr(void) {}

#define _kbhit kbhit
#define _getch getch
#define _getche getche
