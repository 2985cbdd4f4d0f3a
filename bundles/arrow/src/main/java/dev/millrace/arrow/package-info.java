/** Converts between Millrace's tables and Arrow Java's readers and vectors. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.arrow;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
