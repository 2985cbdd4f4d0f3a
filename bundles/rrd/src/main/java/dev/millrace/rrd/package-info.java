/** Reading and writing Rerun's .rrd and .rbl files. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.rrd;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
