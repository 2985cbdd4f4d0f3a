/** The converter for CSV and TSV. */
@NullMarked
package dev.millrace.converter.csv;

import org.jspecify.annotations.NullMarked;
