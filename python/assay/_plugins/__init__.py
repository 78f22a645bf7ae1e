"""Variants and problems written in Python, as modules of plugin.h.

The program runs inside the user's interpreter, and its engine calls them as it calls any other.

    definitions   what a plug-in's author uses
    source        a plug-in's file, and the processes that import it
    abi           the structs of plugin.h
    variants      from a definition to an assay_variant
    problems      from a definition to an assay_problem
    host          what the program asks of the interpreter
"""
