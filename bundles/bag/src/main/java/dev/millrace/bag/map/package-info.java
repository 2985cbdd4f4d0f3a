/**
 * Turns columns of decoded messages into Rerun's archetypes, under the names that Rerun's own
 * converter gives them.
 */
@NullMarked
package dev.millrace.bag.map;

import org.jspecify.annotations.NullMarked;
