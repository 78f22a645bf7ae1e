#define REAL_BITS 32
#define VECTOR_BYTES 64
#define KERNEL det_f32_avx512
#include "det/cpu.h"
