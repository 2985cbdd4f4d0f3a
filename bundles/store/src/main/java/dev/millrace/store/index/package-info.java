/** The immutable structures that snapshots are made of. */
@NullMarked
package dev.millrace.store.index;

import org.jspecify.annotations.NullMarked;
