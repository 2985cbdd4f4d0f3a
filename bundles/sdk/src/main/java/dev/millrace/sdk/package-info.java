/**
 * Logs to a hub, to Rerun or to a file, and reads recordings. Begin with {@link
 * dev.millrace.sdk.Recording}.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.millrace.sdk;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
