/** The errors that data can cause. Any other exception is a bug, in the caller or here. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.chunk.error;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
