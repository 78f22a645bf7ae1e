#define REAL_BITS 64
#define VECTOR_BYTES 64
#define KERNEL det_f64_avx512
#include "det/cpu.h"
