/** Arrow Flight. */
@NullMarked
package dev.millrace.protocol.flight;

import org.jspecify.annotations.NullMarked;
