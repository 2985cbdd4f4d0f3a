/** The single messages of Arrow's IPC format, for bundles that frame them in their own way. */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.millrace.internal.ipc;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
