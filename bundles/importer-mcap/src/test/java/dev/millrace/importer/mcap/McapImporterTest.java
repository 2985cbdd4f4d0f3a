package dev.millrace.importer.mcap;

import static dev.millrace.importer.mcap.McapFile.cdr;
import static dev.millrace.importer.mcap.McapFile.pack;
import static dev.millrace.importer.mcap.McapFile.sized;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.testkit.ImporterContract;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class McapImporterTest extends ImporterContract {
  private static final String TEXT = "TextDocument:text";

  @Override
  protected RecordingImporter newImporter() {
    return new McapImporter();
  }

  @Override
  protected byte[] sampleFile() throws IOException {
    return Files.readAllBytes(Path.of("../../itests/fixtures/bags/ros2.mcap"));
  }

  @Override
  protected Map<String, Integer> sampleRows() {
    return Map.of("/imu", 5, "/joints/position", 5, "/drive", 5);
  }

  private static McapFile words(String... words) {
    return new McapFile()
        .ros(
            "/words",
            "std_msgs/msg/String",
            "string data",
            Stream.of(words).map(word -> cdr(sized(word + "\0"))).toArray());
  }

  /** The one instance of each row, as text. */
  private static List<String> shown(Imported imported, String entity, String component) {
    return imported.values(entity, component).stream()
        .map(cell -> String.valueOf(((List<?>) cell).get(0)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lz4", "zstd", "no chunks"})
  void aFileWithoutASummaryGivesEverythingAndAWarning(String packing) throws IOException {
    McapFile file = words("one", "twö");
    Imported imported =
        read(packing.equals("no chunks") ? file.unchunked() : file.chunked(packing));
    assertThat(shown(imported, "/words", TEXT)).containsExactly("one", "twö");
    assertThat(imported.warnings()).singleElement().asString().contains("no summary");
  }

  @Test
  void aPowerLossCostsOnlyTheMessageThatItCuts() throws IOException {
    McapFile words = words("one", "two", "three");
    for (byte[] file : List.of(words.unchunked(), words.chunked(""))) {
      Imported imported = read(Arrays.copyOf(file, new String(file, ISO_8859_1).indexOf("three")));
      assertThat(shown(imported, "/words", TEXT)).containsExactly("one", "two");
      assertThat(imported.warnings()).singleElement().asString().contains("cut off");
    }
  }

  @Test
  void aChangedByteFailsItsChunksChecksum() throws IOException {
    byte[] file = words("one", "two").chunked("");
    file[new String(file, ISO_8859_1).indexOf("two")] = 'T';
    Imported imported = read(file);
    assertThat(imported.rowCount("/words")).isZero();
    assertThat(imported.refusals()).singleElement().asString().contains("sample", "checksum");
  }

  @Test
  void topicsAndTimesAreChosenAndKeepTheirIds() throws IOException {
    Imported cut =
        read(sampleFile(), "topics=/joints", "topics=/tf_static", "from=+1s", "to=+2.5s");
    assertThat(cut.values("/joints/position", "Scalars:scalars"))
        .isEqualTo(read(sampleFile()).values("/joints/position", "Scalars:scalars").subList(1, 3));
    assertThat(cut.rowCount("/imu")).isZero();
    assertThat(cut.values("/tf_static", "Transform3D:child_frame"))
        .isNotEmpty()
        .isEqualTo(read(sampleFile()).values("/tf_static", "Transform3D:child_frame"));
    assertThatThrownBy(() -> read(sampleFile(), "topics=/nothing"))
        .hasMessageContaining("matches none of its topics, which are /array, /battery");
  }

  @Test
  void anIndexKeepsUnwantedChunksUnread() throws IOException {

    byte[] checked = Files.readAllBytes(Path.of("../../itests/fixtures/bags/foxglove.mcap"));
    checked[new String(checked, ISO_8859_1).indexOf("rgb8")] ^= 1;
    assertThat(read(checked).refusals()).hasSize(1);
    assertThat(read(checked, "from=+1s").refusals()).isEmpty();
  }

  @Test
  void bigEndianCdrAndIdlAreRead() throws IOException {
    String idl =
        "module a { module msg { typedef double pair[2]; struct B { @default (value=1) short x; pair y; sequence<string, 4> z; }; }; };";
    byte[] message =
        ByteBuffer.allocate(38)
            .putInt(0)
            .putShort((short) -2)
            .put(new byte[6])
            .putDouble(0.5)
            .putDouble(-1)
            .putInt(1)
            .putInt(2)
            .put("a\0".getBytes(UTF_8))
            .array();
    Imported imported =
        read(new McapFile().topic("/b", "cdr", "a/msg/B", "ros2idl", idl, message).unchunked());
    assertThat(shown(imported, "/b", "a.msg.B:message"))
        .containsExactly("{x=-2, y=[0.5, -1.0], z=[a]}");
  }

  @Test
  void jsonBecomesAStructByItsSchemaAndItsNumbersPlot() throws IOException {
    String schema =
        "{'type':'object','properties':{'rpm':{'type':'number'},'mode':{'type':'string'}}}"
            .replace('\'', '"');
    Imported imported =
        read(
            new McapFile()
                .topic(
                    "/motor",
                    "json",
                    "Motor",
                    "jsonschema",
                    schema,
                    "{\"rpm\":3,\"mode\":\"run\"}",
                    "{\"rpm\":4.5}")
                .unchunked(),
            "scalars=true");
    assertThat(shown(imported, "/motor", "Motor:message"))
        .containsExactly("{rpm=3.0, mode=run}", "{rpm=4.5, mode=null}");
    assertThat(shown(imported, "/motor/rpm", "Scalars:scalars")).containsExactly("3.0", "4.5");
  }

  @Test
  void withoutDefinitionsCommonTypesAreKnownAndOthersComeFromAFolder(@TempDir Path folder)
      throws IOException {
    byte[] file =
        new McapFile()
            .ros("/words", "std_msgs/msg/String", "", cdr(sized("hi\0")))
            .ros("/own", "acme/msg/Own", "", cdr(7))
            .unchunked();
    Imported alone = read(file);
    assertThat(shown(alone, "/words", TEXT)).containsExactly("hi");
    assertThat(alone.values("/own", "McapMessage:data")).hasSize(1);
    assertThat(alone.warnings())
        .anyMatch(warning -> warning.contains("/own") && warning.contains("‹msg-path›"));
    Files.writeString(
        Files.createDirectories(folder.resolve("acme/msg")).resolve("Own.msg"),
        "\uFEFF# ours\r\nint32 count\r\n");
    assertThat(shown(read(file, "msg-path=" + folder), "/own", "acme.msg.Own:message"))
        .containsExactly("{count=7}");
  }

  @Test
  void aCommonTypeWhoseStoredDefinitionIsIncompleteIsReadByItsUsualOne() throws IOException {
    Imported imported =
        read(
            new McapFile()
                .ros("/words", "std_msgs/msg/String", "uint8 first", cdr(sized("hello\0")))
                .unchunked());
    assertThat(shown(imported, "/words", TEXT)).containsExactly("hello");
    assertThat(imported.warnings()).anyMatch(warning -> warning.contains("usual definition"));
  }

  @Test
  void aBadMessageOrTopicIsKeptAsBytesAndCostsNothingElse() throws IOException {
    Imported imported =
        read(
            new McapFile()
                .ros("/n", "a/msg/N", "int32[] n", cdr(1, 5), cdr(Integer.MAX_VALUE, 5), cdr(1, 6))
                .topic("/odd", "morse", "T", "", "", pack(1))
                .unchunked());
    assertThat(shown(imported, "/n", "a.msg.N:message")).containsExactly("{n=[5]}", "{n=[6]}");
    assertThat(imported.values("/n", "McapMessage:data")).hasSize(1);
    assertThat(imported.values("/odd", "McapMessage:data")).hasSize(1);
    assertThat(imported.refusals()).isEmpty();
  }
}
