/** The contract of the plug-ins that read other formats of recording, such as ROS bags. */
@Export
@Version("1.0.0")
@NullMarked
package dev.millrace.api.importer;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
