/** Rerun's messages on the network, Flight's messages, and the checks of a file. */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.millrace.internal.rrd;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
