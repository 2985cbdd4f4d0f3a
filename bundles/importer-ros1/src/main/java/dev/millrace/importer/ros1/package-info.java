/** The importer of ROS 1 bags, in version 2.0 of their format. */
@NullMarked
package dev.millrace.importer.ros1;

import org.jspecify.annotations.NullMarked;
