/** Reads and unpacks the bytes of containers, checking every length. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.bag.bytes;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
