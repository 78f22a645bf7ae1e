#define REAL_BITS 32
#define VECTOR_BYTES 16
#define KERNEL det_f32_portable
#include "det/cpu.h"
