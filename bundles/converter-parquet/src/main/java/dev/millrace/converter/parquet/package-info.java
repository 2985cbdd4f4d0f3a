/** The converter for Parquet. */
@NullMarked
package dev.millrace.converter.parquet;

import org.jspecify.annotations.NullMarked;
