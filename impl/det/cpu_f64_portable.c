#define REAL_BITS 64
#define VECTOR_BYTES 16
#define KERNEL det_f64_portable
#include "det/cpu.h"
