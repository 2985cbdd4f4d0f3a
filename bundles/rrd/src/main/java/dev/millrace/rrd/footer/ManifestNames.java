package dev.millrace.rrd.footer;

import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.rrd.sorbet.SorbetFields;

/** The names of a manifest's columns. */
final class ManifestNames {
  static final String ENTITY = "chunk_entity_path";
  static final String ID = "chunk_id";
  static final String IS_STATIC = "chunk_is_static";
  static final String ROWS = "chunk_num_rows";
  static final String OFFSET = "chunk_byte_offset";
  static final String SIZE = "chunk_byte_size";
  static final String UNCOMPRESSED_SIZE = "chunk_byte_size_uncompressed";

  static final String HAS_STATIC = ":has_static_data";

  /** Marks the column of an entity's Clears in a store's schema. */
  static final String IS_TOMBSTONE = "rerun:is_tombstone";

  /** Marks a column of a store's schema in which no cell has an instance. */
  static final String IS_EMPTY = "rerun:is_semantically_empty";

  /** Marks a column of a store's schema that some chunks have with another type. */
  static final String SEVERAL_TYPES = "millrace:several_types";

  static final String START = ":start";
  static final String END = ":end";
  static final String CELLS = ":num_rows";

  /**
   * The metadata key for a column's timeline. The column's own name is sanitised, so it may not
   * give the timeline's exact name.
   */
  static final String INDEX_KEY = "rerun:index";

  static final String STATIC_INDEX = "rerun:static";

  private ManifestNames() {}

  /** The archetype's short name and the field, or without an archetype the component. */
  static String of(ComponentDescriptor descriptor) {
    String archetype = descriptor.archetype();
    String prefix = archetype == null ? "" : SorbetFields.shortName(archetype) + ":";
    return descriptor.component().startsWith(prefix)
        ? descriptor.component()
        : prefix + descriptor.component();
  }

  static String sanitised(String name) {
    StringBuilder clean = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = ", -.\\".indexOf(name.charAt(i)) >= 0 ? '_' : name.charAt(i);
      if (c != '_' || clean.length() > 0) {
        clean.append(c);
      }
    }
    return clean.toString();
  }
}
