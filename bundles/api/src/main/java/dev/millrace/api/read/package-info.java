/** Reading whole recordings, whether their rows are in memory or on disk. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.api.read;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
