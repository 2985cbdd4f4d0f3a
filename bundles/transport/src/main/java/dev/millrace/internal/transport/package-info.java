/** The gRPC calls that the hub and its clients share. It is for Millrace's own bundles. */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.millrace.internal.transport;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
