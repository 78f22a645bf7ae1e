#define REAL_BITS 32
#define VECTOR_BYTES 32
#define KERNEL det_f32_avx2
#include "det/cpu.h"
