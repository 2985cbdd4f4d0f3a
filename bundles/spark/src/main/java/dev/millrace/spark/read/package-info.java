/** Finds recordings, plans their splits from footers, and reads them into Spark's batches. */
@NullMarked
package dev.millrace.spark.read;

import org.jspecify.annotations.NullMarked;
