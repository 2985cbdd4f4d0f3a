/** The base classes from which each protocol builds its gRPC calls. */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.millrace.internal.grpc;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
