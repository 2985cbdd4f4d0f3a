package dev.millrace.bag;

import dev.millrace.bag.decode.Decoder;
import dev.millrace.bag.decode.Decoders;
import dev.millrace.bag.decode.MessageType;
import dev.millrace.bag.map.Mappings;
import dev.millrace.bag.map.Rows;
import dev.millrace.bag.map.Structs;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.chunk.text.TimeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns one topic's messages into chunks, in the best form that each allows: as Rerun's archetypes,
 * as a struct, or as bytes. Any thread may use it.
 */
final class TopicConverter {
  /**
   * One way to store messages. Its decoder or mapping throws {@link MillraceException} if any of
   * the messages does not suit it.
   */
  private record Form(String name, Supplier<Decoder> decoder, Consumer<Rows> mapping) {
    Form(String name, Decoder decoder, Consumer<Rows> mapping) {
      this(name, () -> decoder, mapping);
    }
  }

  private final Topic topic;
  private final EntityPath entity;
  private final List<Form> forms = new ArrayList<>();
  private final Consumer<String> warnings;
  private final Set<Object> said = ConcurrentHashMap.newKeySet();

  TopicConverter(
      Topic topic, Decoders decoders, boolean scalars, boolean structs, Consumer<String> warnings) {
    this.topic = topic;
    this.entity = EntityPath.parse(topic.name);
    this.warnings = warnings;
    try {
      Topic.Schema schema = topic.schema;
      MessageType type =
          decoders.typeOf(
              topic.encoding,
              schema == null ? "" : schema.name(),
              schema == null ? "" : schema.encoding(),
              schema == null ? new byte[0] : schema.data());
      Consumer<Rows> mapping = structs ? null : Mappings.of(type.name());
      if (mapping != null) {
        forms.add(new Form("archetypes", type.decoder(Mappings::needs), mapping));
      }
      forms.add(
          new Form("structs", type.decoder(null), rows -> Structs.map(rows, type.name(), scalars)));
      if (mapping != null
          && schema != null
          && schema.data().length > 0
          && topic.encoding.equals("cdr")) {
        // Some recorders store only a part of a common type's definition.
        forms.add(
            new Form(
                "archetypes, by their type's usual definition",
                () ->
                    decoders.typeOf("cdr", schema.name(), "", new byte[0]).decoder(Mappings::needs),
                mapping));
      }
    } catch (MillraceException e) {
      warnings.accept("its messages are kept as bytes, since " + e.getMessage());
    }
    forms.add(new Form("bytes", Decoder.BYTES, Structs::mapBytes));
  }

  void convert(Envelopes messages, Consumer<Chunk> sink) {
    if (said.add(topic)) {
      sink.accept(Descriptions.ofTopic(topic, entity));
    }
    for (int from = 0, to = 0; from < messages.size(); from = to) {
      for (long bytes = 0;
          to < messages.size()
              && to - from < ChunkLimits.DEFAULT.maxRows()
              && bytes < ChunkLimits.DEFAULT.maxBytes();
          to++) {
        bytes += messages.length(to);
      }
      convert(
          0,
          to - from == messages.size() ? messages : new Envelopes().add(messages, from, to),
          sink);
    }
  }

  /**
   * Converts messages to a form. If that fails for the batch, each message is tried alone, and only
   * those that fail fall back to the next form.
   */
  private void convert(int form, Envelopes messages, Consumer<Chunk> sink) {
    if (messages.size() == 0 || tryTo(form, messages, sink) == null) {
      return;
    }
    Envelopes fitting = new Envelopes();
    Envelopes others = new Envelopes();
    for (int i = 0; i < messages.size(); i++) {
      String problem = tryTo(form, new Envelopes().add(messages, i, i + 1), null);
      (problem == null ? fitting : others).add(messages, i, i + 1);
      // A message that cannot be decoded at all is reported when it fails as a struct too.
      if (problem != null
          && (form == forms.size() - 2
              || tryTo(form + 1, new Envelopes().add(messages, i, i + 1), null) == null)
          && said.add(form)) {
        warnings.accept(
            "the message at "
                + TimeText.format(TimeType.TIMESTAMP, messages.logTime(i))
                + ", and any like it, are kept as "
                + forms.get(form + 1).name
                + ", since "
                + problem);
      }
    }
    if (fitting.size() > 0 && tryTo(form, fitting, sink) != null) {
      for (int i = 0; i < fitting.size(); i++) {
        convert(form, new Envelopes().add(fitting, i, i + 1), sink);
      }
    }
    convert(form + 1, others, sink);
  }

  /**
   * Returns why the conversion failed, or null if it worked. With a null sink the chunks are
   * discarded, which only tests whether the messages suit the form.
   */
  private @Nullable String tryTo(int index, Envelopes messages, @Nullable Consumer<Chunk> sink) {
    Form form = forms.get(index);
    List<Chunk> chunks = new ArrayList<>();
    try {
      Decoder decoder = form.decoder.get();
      ColumnBuilder column = new ColumnBuilder(decoder.type());
      Decoder.Reader reader = decoder.into(column);
      for (int i = 0; i < messages.size(); i++) {
        reader.read(messages.array(i), messages.at(i), messages.length(i));
      }
      form.mapping.accept(
          new Rows(
              entity,
              column.view(),
              messages.origins(),
              key -> sink != null && said.add(key),
              chunks::add));
    } catch (MillraceException e) {
      if (index == forms.size() - 1) {
        throw e;
      }
      return String.valueOf(e.getMessage());
    }
    if (sink != null) {
      chunks.forEach(sink);
    }
    return null;
  }
}
