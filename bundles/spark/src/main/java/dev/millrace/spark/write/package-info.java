/** Writes a dataframe as one file for each recording. */
@NullMarked
package dev.millrace.spark.write;

import org.jspecify.annotations.NullMarked;
