/** The reports of {@code bench}: tables, JSON, a chart and a profile. */
@NullMarked
package dev.millrace.cli.bench;

import org.jspecify.annotations.NullMarked;
