package dev.millrace.importer.ros2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.bag.Bag;
import dev.millrace.bag.Topic;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.error.MillraceException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/**
 * A ROS 2 bag in an SQLite file. SQLite creates files beside a database even to read it, unless the
 * database is opened as immutable. An immutable database's write-ahead log is ignored, though. So a
 * bag that has a log, as after a crash, is copied and read from the copy.
 */
final class SqliteBag implements Bag {
  private static final int BLOCK_BYTES = 1 << 20;
  private static final int BLOCK_MESSAGES = 1 << 14;

  @SuppressWarnings("ArrayRecordComponent") // messages are never compared
  private record Stored(Topic topic, long id, long time, byte[] data) {}

  private final String name;
  private final @Nullable Scratch copy;
  private final Map<Long, Topic> topics = new HashMap<>();
  private @Nullable Connection database;
  private @Nullable ResultSet rows;
  private @Nullable Long start;
  private boolean ended;

  SqliteBag(ByteSource bytes) throws IOException {
    name = bytes.name();
    Path path = bytes.path();
    boolean asItLies =
        path != null
            && Scratch.LOGS.stream().allMatch(ending -> new File(path + ending).length() == 0);
    copy = asItLies ? null : Scratch.of(name, bytes.stream(0), path);
    connect(copy != null ? copy.file : requireNonNull(path));
  }

  /** For a file that has no log. */
  SqliteBag(String name, Path file) throws IOException {
    this.name = name;
    copy = null;
    connect(file);
  }

  private void connect(Path file) throws IOException {
    try {
      SQLiteConfig config = new SQLiteConfig();
      config.setReadOnly(copy == null);
      database =
          config.createConnection(
              "jdbc:sqlite:"
                  + file.toAbsolutePath().toUri()
                  + (copy == null ? "?immutable=1" : ""));
      Set<String> tables = new HashSet<>();
      for (ResultSet found = query("SELECT name FROM sqlite_master WHERE type = 'table'");
          found.next(); ) {
        tables.add(found.getString(1));
      }
      if (!tables.containsAll(List.of("topics", "messages"))) {
        close();
        throw new InputException(
            name, "this is an SQLite database, but no ROS 2 bag; save its table as CSV or Parquet");
      }
      readTopics(tables.contains("message_definitions"));
      ResultSet first = query("SELECT min(timestamp) FROM messages");
      start = first.next() && first.getObject(1) != null ? first.getLong(1) : null;
    } catch (SQLException e) {
      close();
      throw failure(e);
    }
  }

  /** Statements are closed with the connection. */
  private ResultSet query(String sql) throws SQLException {
    return requireNonNull(database).createStatement().executeQuery(sql);
  }

  private static String text(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }

  private void readTopics(boolean hasDefinitions) throws SQLException {
    Map<String, Topic.Schema> schemas = new HashMap<>();
    if (hasDefinitions) {
      for (ResultSet row =
              query(
                  "SELECT id, topic_type, encoding, encoded_message_definition FROM message_definitions");
          row.next(); ) {
        schemas.put(
            text(row, 2),
            new Topic.Schema(
                row.getInt(1), text(row, 2), text(row, 3), text(row, 4).getBytes(UTF_8)));
      }
    }
    for (ResultSet row = query("SELECT id, name, type, serialization_format FROM topics");
        row.next(); ) {
      Topic.Schema schema =
          schemas.getOrDefault(
              text(row, 3), new Topic.Schema(0, text(row, 3), "ros2msg", new byte[0]));
      topics.put(
          row.getLong(1), new Topic(row.getInt(1), text(row, 2), text(row, 4), schema, Map.of()));
    }
  }

  private InputException failure(SQLException cause) {
    return new InputException(name, "SQLite cannot read it: " + cause.getMessage());
  }

  @Override
  public @Nullable Long start() {
    return start;
  }

  @Override
  public @Nullable Block next(Selection wanted) {
    List<Stored> messages = new ArrayList<>();
    InputException damage = null;
    long bytes = 0;
    try {
      ResultSet row =
          rows != null
              ? rows
              : query(
                  "SELECT id, topic_id, timestamp, data FROM messages WHERE " + condition(wanted));
      rows = row;
      while (!ended && bytes < BLOCK_BYTES && messages.size() < BLOCK_MESSAGES) {
        ended = !row.next();
        Topic topic = ended ? null : topics.get(row.getLong(2));
        if (topic != null) {
          byte[] data = Objects.requireNonNullElse(row.getBytes(4), new byte[0]);
          messages.add(new Stored(topic, row.getLong(1), Math.max(0, row.getLong(3)), data));
          bytes += data.length;
        }
      }
    } catch (SQLException e) {
      damage = ended ? null : failure(e);
      ended = true;
    }
    return messages.isEmpty() && damage == null ? null : block(messages, bytes, damage);
  }

  private Block block(List<Stored> messages, long bytes, @Nullable InputException damage) {
    return new Block(
        bytes,
        sink -> {
          for (Stored message : messages) {
            try {
              sink.accept(
                  message.topic,
                  message.id,
                  message.time,
                  message.time,
                  message.data,
                  0,
                  message.data.length);
            } catch (MillraceException e) {
              throw new InputException(name, "message " + message.id + ": " + e.getMessage());
            }
          }
          if (damage != null) {
            throw damage;
          }
        });
  }

  private String condition(Selection wanted) {
    Map<TimeRange, StringJoiner> groups = new HashMap<>();
    topics.forEach(
        (id, topic) ->
            Optional.ofNullable(wanted.of(topic))
                .ifPresent(
                    times ->
                        groups
                            .computeIfAbsent(times, unused -> new StringJoiner(","))
                            .add(id.toString())));
    StringJoiner any = new StringJoiner(" OR ").setEmptyValue("0");
    groups.forEach(
        (times, ids) ->
            any.add(
                "topic_id IN ("
                    + ids
                    + ")"
                    + (times.equals(TimeRange.ALL)
                        ? ""
                        : " AND timestamp BETWEEN " + times.min() + " AND " + times.max())));
    return any.toString();
  }

  @Override
  public void close() throws IOException {
    try {
      if (database != null) {
        database.close();
      }
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      if (copy != null) {
        copy.close();
      }
    }
  }
}
