/** Turning a table into a recording. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.dataframe;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
