/**
 * Reads and writes tables in Arrow's IPC format. Unlike Arrow Java's readers, it checks every
 * buffer, keeps the data on the heap, and needs no JVM flags.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.ipc;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
