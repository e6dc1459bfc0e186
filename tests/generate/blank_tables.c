/* A table for the interpreter that a test can fill. */
#include "backend.h"

mk_fe mk_constants[256];
