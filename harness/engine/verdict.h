/* What a check's verdict means for a row. */
#pragma once

#include <assay/plugin.h>

typedef enum {
    ROW_PENDING,
    ROW_PASS,
    ROW_FAIL,
    ROW_CRASH,
    ROW_TIMEOUT,
    ROW_SKIP,
    ROW_STATUSES
} row_status;

static inline bool status_is_failure(row_status status)
{
    return status != ROW_PASS && status != ROW_SKIP;
}

/* Whether it is ours or a plug-in's, rather than another library's. */
static inline bool role_is_under_test(assay_role role)
{
    return role != ASSAY_ROLE_REFERENCE && role != ASSAY_ROLE_PEER;
}

/* The verdict with the bound that holds for this role, and with no note if it passes. */
assay_verdict verdict_for(assay_verdict verdict, assay_role role);

/* The first of its errors that is beyond its bound, or else the main one. */
assay_named_error verdict_fault(const assay_verdict *verdict);

/* Keeps the larger of each error. */
void verdict_keep_worst(assay_verdict *worst, const assay_verdict *next);

row_status verdict_status(const assay_verdict *verdict);
bool verdict_passes(const assay_verdict *verdict);

/* A verdict that fails until a check says otherwise. */
assay_verdict verdict_unchecked(void);
