/** Running a hub, and talking to one. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.api.hub;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
