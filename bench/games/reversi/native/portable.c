/* The engine for any processor. */
#define ROUTINES rv_portable
#include "routines.h"
