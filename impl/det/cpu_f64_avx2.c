#define REAL_BITS 64
#define VECTOR_BYTES 32
#define KERNEL det_f64_avx2
#include "det/cpu.h"
