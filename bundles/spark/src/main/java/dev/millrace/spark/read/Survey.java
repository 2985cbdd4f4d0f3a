package dev.millrace.spark.read;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.PlainTypes;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.query.ColumnKey;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.query.QueryException;
import dev.millrace.spark.Options;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** The columns and recordings of a set of files, gathered from their footers. */
final class Survey implements Serializable {
  private static final int FILES_PER_TASK = 32;
  private static final int MAX_SPANS = 512;

  final Columns columns;
  final List<Part> parts = new ArrayList<>();

  /** The column that the option not-null names, if any file has it. */
  @Nullable ColumnKey notNull;

  private final ReadOptions options;

  /**
   * The error that stopped the survey. It is returned instead of thrown, because Spark would retry
   * the task and then print a stack trace.
   */
  private @Nullable String problem;

  private Survey(ReadOptions options) {
    this.options = options;
    this.columns = new Columns(options);
  }

  /**
   * Reads the footers in a Spark job. There is a task for at least every GiB, since a file without
   * a footer has to be read in full.
   */
  static Survey of(
      List<InputFile> files, ReadOptions options, Broadcast<SerializableConfiguration> hadoop) {
    long bytes = files.stream().mapToLong(InputFile::bytes).sum();
    int tasks =
        (int)
            Math.min(
                files.size(), Math.max(Math.max(2, files.size() / FILES_PER_TASK), bytes >> 30));
    Survey all = new Survey(options);
    for (Survey some :
        Options.context()
            .parallelize(files, tasks)
            .mapPartitions(
                share ->
                    List.of(new Survey(options).read(share, hadoop.value().value())).iterator())
            .collect()) {
      if (some.problem != null) {
        throw new QueryException(some.problem);
      }
      all.columns.addAll(some.columns);
      all.parts.addAll(some.parts);
      all.notNull = some.notNull != null ? some.notNull : all.notNull;
    }
    return all;
  }

  /** A column, in one of the forms that it was logged in. */
  private record Form(ColumnKey key, Object type, boolean isStatic) {}

  private Survey read(Iterator<InputFile> files, Configuration hadoop) {
    Set<Form> forms = new HashSet<>();
    // Most recordings have the same columns. Sharing one set means that it is serialised once.
    Map<Set<ColumnKey>, Set<ColumnKey>> shared = new HashMap<>();
    while (files.hasNext() && problem == null) {
      InputFile file = files.next();
      InputFile.Opened opened = null;
      try {
        opened = file.open(hadoop, options);
        Recordings recordings = new MergedRecordings(List.of(opened.shelf()), TaskReader.memory());
        for (StoreId id : recordings.ids()) {
          boolean wanted =
              !id.isBlueprint()
                  && (options.recording() == null || Chooser.fits(options.recording(), id));
          try (Reading recording = wanted ? recordings.open(id, opened.onDamage()) : null) {
            if (recording != null) {
              add(file, opened.scanned(), recording, forms, shared);
            }
          }
        }
      } catch (MillraceException e) {
        if (opened != null && opened.hasFailed()) {
          throw e;
        }
        problem = e.getMessage();
      } finally {
        if (opened != null) {
          opened.close();
        }
      }
    }
    return this;
  }

  private void add(
      InputFile file,
      boolean scanned,
      ChunkSource recording,
      Set<Form> forms,
      Map<Set<ColumnKey>, Set<ColumnKey>> shared) {
    EntityFilter contents = EntityFilter.parse(options.contents());
    String index = Objects.requireNonNullElse(options.index(), "");
    List<Part.Span> spans = new ArrayList<>();
    Set<ColumnKey> own = new HashSet<>();
    long staticBytes = 0;
    boolean hasClears = false;
    boolean hasIndex = false;
    for (EntityPath entity : recording.entities()) {
      boolean wanted = contents.matches(entity);
      Set<ChunkSchema> schemas = new HashSet<>();
      for (ChunkHandle chunk : recording.chunks(entity)) {
        ChunkSchema schema = chunk.schema();
        TimeRange range = chunk.range(index);
        hasIndex |= range != null;
        hasClears |= schema.hasClear();
        staticBytes += wanted && schema.isStatic() ? Math.max(1, chunk.bytes()) : 0;
        if (range != null && (wanted || schema.hasClear())) {
          spans.add(new Part.Span(range.min(), range.max(), chunk.bytes()));
        }
        if (schemas.add(schema)) {
          addTimelines(schema, file, forms);
          if (wanted && (options.index() != null || schema.isStatic())) {
            addComponents(entity, chunk, file, forms, own);
          }
        }
      }
    }
    parts.add(
        new Part(
            file,
            RecordingKey.of(recording.id()),
            scanned ? whole(spans, file) : joined(spans),
            shared.computeIfAbsent(own, same -> same),
            staticBytes,
            hasClears,
            hasIndex));
  }

  private void addTimelines(ChunkSchema schema, InputFile file, Set<Form> forms) {
    for (Timeline timeline : schema.timelines()) {
      ColumnKey key = ColumnKey.time(timeline.name());
      if ((isSelected(key) || options.index() == null || timeline.name().equals(options.index()))
          && forms.add(new Form(key, timeline, false))) {
        columns.add(key, timeline.toField(), file.path(), false, false);
      }
    }
  }

  private boolean isSelected(ColumnKey key) {
    return options.select().isEmpty()
        || options.select().stream()
            .anyMatch(
                name ->
                    name.equalsIgnoreCase(key.columnName())
                        || name.replaceFirst("_\\d+$", "").equalsIgnoreCase(key.columnName()));
  }

  private void addComponents(
      EntityPath entity, ChunkHandle chunk, InputFile file, Set<Form> forms, Set<ColumnKey> own) {
    for (ComponentSpec component : chunk.schema().components()) {
      ColumnKey key = ColumnKey.cells(entity, component.name(), options.isLong());
      if (component.descriptor().columnName(entity).equals(options.notNull())) {
        notNull = ColumnKey.cells(entity, component.name(), false);
      }
      if (!component.name().equals(ChunkSchema.CLEAR) && isSelected(key)) {
        own.add(key);
        if (forms.add(new Form(key, component.type(), chunk.schema().isStatic()))) {
          Map<String, String> metadata = component.descriptor().toMetadata();
          if (!options.isLong()) {
            metadata.put(MetadataKeys.ENTITY_PATH, entity.toString());
          }
          columns.add(
              key,
              new Field(
                  component.name(), PlainTypes.of(component.type().element()), true, metadata),
              file.path(),
              chunk.schema().isStatic(),
              options.flat() && hasSingleInstances(chunk.load(), component));
        }
      }
    }
  }

  /** Footers do not say how many instances a cell has, so one chunk serves as a sample. */
  private static boolean hasSingleInstances(Chunk chunk, ComponentSpec component) {
    int column = chunk.schema().componentIndex(component.name());
    return column < 0
        || IntStream.range(0, chunk.rowCount())
            .mapToObj(row -> chunk.cell(column, row))
            .allMatch(cell -> cell == null || cell.size() <= 1);
  }

  /**
   * One span for a whole file. Without a footer, a task that needs any chunk has to read them all.
   */
  private static List<Part.Span> whole(List<Part.Span> spans, InputFile file) {
    return spans.stream()
        .reduce(Part.Span::plus)
        .map(all -> new Part.Span(all.min(), all.max(), file.bytes()))
        .stream()
        .toList();
  }

  private static List<Part.Span> joined(List<Part.Span> spans) {
    spans.sort(Comparator.comparingLong(Part.Span::min));
    int step = spans.size() / MAX_SPANS + 1;
    List<Part.Span> joined = new ArrayList<>();
    for (int i = 0; i < spans.size(); i += step) {
      joined.add(
          spans.subList(i, Math.min(spans.size(), i + step)).stream()
              .reduce(Part.Span::plus)
              .orElseThrow());
    }
    return joined;
  }
}
