/** Arrow types, Arrow arrays that are held in heap memory, and the builders that copy them. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.chunk.arrow;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
