/* What keeps OpenMP's threads safe in another's process. */
#pragma once

/* How many threads to start when this many are asked for; 0 asks for OpenMP's default. */
int threads_to_start(int asked);
