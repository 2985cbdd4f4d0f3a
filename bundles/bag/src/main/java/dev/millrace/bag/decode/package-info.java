/** Decodes serialised messages straight into Arrow columns, by the definitions in the file. */
@NullMarked
package dev.millrace.bag.decode;

import org.jspecify.annotations.NullMarked;
