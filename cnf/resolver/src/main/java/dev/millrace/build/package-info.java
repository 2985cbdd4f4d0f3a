/** Steps of the build. */
@NullMarked
package dev.millrace.build;

import org.jspecify.annotations.NullMarked;
