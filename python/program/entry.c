/* The program as a module, for main.py to run inside the user's interpreter. */
#include "support/python.h"

int main(int argc, char **argv);

__attribute__((visibility("default"))) int assay_main_in_python(int argc, char **argv,
                                                                const python_host *host);

int assay_main_in_python(int argc, char **argv, const python_host *host)
{
    python_set_host(host);
    return main(argc, argv);
}
