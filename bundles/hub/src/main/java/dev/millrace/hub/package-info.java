/** The hub's services. */
@NullMarked
package dev.millrace.hub;

import org.jspecify.annotations.NullMarked;
