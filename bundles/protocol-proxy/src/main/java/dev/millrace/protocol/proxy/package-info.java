/** Rerun's message proxy. */
@NullMarked
package dev.millrace.protocol.proxy;

import org.jspecify.annotations.NullMarked;
