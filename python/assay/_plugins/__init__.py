"""Variants and problems written in Python, as modules of plugin.h.

The program runs inside the user's interpreter, and its engine calls them as it calls any other.

    definitions   what a plug-in's author uses
    peers         other libraries as variants
    source        a plug-in's file, and the processes that import it
    processes     forking without importing the large packages again
    abi           the structs of plugin.h
    variants      from a definition to an assay_variant
    problems      from a definition to an assay_problem
    arguments     passing a plug-in's function what its arguments name
    frameworks    the harness's memory as arrays of NumPy, PyTorch or CuPy
    comparison    an answer against a reference's
    errors        from an exception to a row's note
    host          what the program asks of the interpreter
"""
