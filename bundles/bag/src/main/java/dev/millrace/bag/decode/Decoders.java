package dev.millrace.bag.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import java.nio.file.Path;
import java.util.List;

/** Finds the type of a topic's messages. Any thread may use it. */
public final class Decoders {
  private final MessageFolders folders;

  /** The folders have .msg files, for bags that carry no definitions. */
  public Decoders(List<Path> folders) {
    this.folders = new MessageFolders(folders);
  }

  /** Fails with a {@link MillraceException} that says why the messages cannot be decoded. */
  public MessageType typeOf(String encoding, String name, String schemaEncoding, byte[] schema) {
    return switch (encoding) {
      case "cdr", "ros1" -> {
        ByteReader.require(!name.isEmpty(), "the bag does not name their type");
        RosDefinitions definitions = new RosDefinitions(encoding.equals("ros1"), folders);
        String text = new String(schema, UTF_8);
        if (schemaEncoding.endsWith("idl")) {
          new IdlParser(text, definitions).parse();
        } else if (!text.isBlank() || encoding.equals("ros1")) {
          definitions.addAll(name, text);
        }
        yield new RosType(RosDefinitions.fullName(name), definitions);
      }
      case "protobuf" -> new ProtobufType(name, new Descriptors(schema));
      case "json" -> new JsonType(name, schemaEncoding.equals("jsonschema") ? schema : new byte[0]);
      default -> throw new MalformedDataException("the encoding '" + encoding + "' is unknown");
    };
  }
}
