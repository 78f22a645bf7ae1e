/* A variant under another name, so that two builds of one plug-in can run side by side. */
#pragma once

#include <assay/plugin.h>

/* Named LABEL-NAME. It is one block, for the caller to free. */
assay_variant *relabel(const assay_variant *original, const char *label);

/* The variant as its module has it. */
const assay_variant *unlabelled(const assay_variant *variant);
