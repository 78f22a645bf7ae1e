# A script that writes what the manifest says of the build to OUTPUT.
cmake_minimum_required(VERSION 3.22)

execute_process(COMMAND git rev-parse HEAD WORKING_DIRECTORY ${SOURCE}
                OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND git status --porcelain --untracked-files=no WORKING_DIRECTORY ${SOURCE}
                OUTPUT_VARIABLE changes ERROR_QUIET)
string(COMPARE NOTEQUAL "${changes}" "" dirty)

set(text "#pragma once\n#define BUILD_DIRTY ${dirty}\n")
foreach(fact COMMIT C_COMPILER C_FLAGS CUDA_COMPILER CUDA_FLAGS)
    string(STRIP "${${fact}}" value)
    string(REGEX REPLACE "([\\\\\"])" "\\\\\\1" value "${value}")
    string(APPEND text "#define BUILD_${fact} \"${value}\"\n")
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "@text@" @ONLY)
