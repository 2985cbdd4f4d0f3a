/** Arrow types, and Arrow arrays held in heap memory, with the kernel that copies them. */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.chunk.arrow;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
