/* profile/report.h: what kiln report prints. */
#pragma once

#include "profile/profile.h"

/* The `limit` hottest functions by their own time and by their total, and as many lines. */
void report_tables(Buffer *out, const Profile *profile, uint32_t limit);

/* A line for each stack: its functions from the outermost, joined by semicolons, and then its milliseconds. */
void report_folded(Buffer *out, const Profile *profile);
