# The wrong kernels of `assay selftest`.
