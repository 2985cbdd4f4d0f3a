package dev.millrace.chunk;

/** The keys of Rerun's Arrow metadata. */
public final class MetadataKeys {
  public static final String KIND = "rerun:kind";
  public static final String INDEX_NAME = "rerun:index_name";
  public static final String COMPONENT = "rerun:component";
  public static final String ARCHETYPE = "rerun:archetype";
  public static final String COMPONENT_TYPE = "rerun:component_type";
  public static final String ENTITY_PATH = "rerun:entity_path";
  public static final String IS_SORTED = "rerun:is_sorted";
  public static final String IS_STATIC = "rerun:is_static";

  private MetadataKeys() {}
}
