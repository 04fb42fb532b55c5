#pragma once
#include "library.h"

/* coverage.c: does nothing unless coverage is measured. A signal handler may call it. */
void save_coverage(void);
extern PER_THREAD volatile bool is_asking_python;
