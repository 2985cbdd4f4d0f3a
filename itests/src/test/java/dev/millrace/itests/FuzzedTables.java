package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.converter.arrow.ArrowConverter;
import dev.millrace.converter.arrow.BufferCodecs;
import dev.millrace.converter.csv.CsvConverter;
import dev.millrace.converter.jsonl.JsonLinesConverter;
import dev.millrace.converter.parquet.ParquetConverter;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.FlightReader;
import dev.millrace.internal.rrd.FlightWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fuzz targets for tables: each format's reader, and the conversion to chunks behind it. */
final class FuzzedTables {
  private static final int MAX_SLICES = 8;

  private static final TableListener LISTENER =
      new TableListener(note -> {}, warning -> {}, DamagePolicy.skip(problem -> {}));

  private FuzzedTables() {}

  static void csv(byte[] input) {
    withOptions(new CsvConverter(), input);
  }

  static void jsonLines(byte[] input) {
    withOptions(new JsonLinesConverter(), input);
  }

  static void parquet(byte[] input) {
    convert(new ParquetConverter(), input, Map.of());
  }

  static void ipc(byte[] input) {
    convert(new ArrowConverter(), input, Map.of());
  }

  /** Up to four messages of an upload through Flight, whose schema carries the options. */
  static void flight(byte[] input) {
    Iterator<byte[]> messages = FuzzedInput.parts(input, 4).iterator();
    TableReader table =
        new FlightReader(
            messages.next(),
            () -> messages.hasNext() ? messages.next() : null,
            new BufferCodecs(),
            1 << 24);
    convert(table, ConversionOptions.of(table.schema().metadata()));
  }

  static List<byte[]> flights() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (byte[] file : fixtures(".arrow")) {
      TableReader table =
          new ArrowConverter().open(FuzzedInput.source(file), TextHints.NONE, LISTENER);
      String first = table.schema().fields().get(0).name();
      Map<String, String> options =
          first.matches("frame|time")
              ? Map.of("millrace:index", first + ":s", "millrace:scalars", "true")
              : Map.of();
      FlightWriter writer = new FlightWriter();
      List<Envelope> messages =
          new ArrayList<>(
              List.of(writer.schema(new TableSchema(table.schema().fields(), options))));
      messages.addAll(writer.batch(table.next(), new byte[0]));
      ByteArrayOutputStream seed = new ByteArrayOutputStream();
      for (Envelope message : messages) {
        seed.write(seed.size() == 0 ? new byte[0] : FuzzedInput.SEPARATOR.getBytes(UTF_8));
        message.writeTo(seed);
      }
      seeds.add(seed.toByteArray());
    }
    return seeds;
  }

  /** The user's options as lines of {@code KEY=VALUE}, and then the file. */
  private static void withOptions(DataframeConverter format, byte[] input) {
    List<byte[]> parts = FuzzedInput.parts(FuzzedInput.stretched(input), 2);
    Map<String, String> options = new HashMap<>();
    new String(parts.get(0), UTF_8)
        .lines()
        .map(line -> line.split("=", 2))
        .forEach(pair -> options.put(pair[0], pair[pair.length - 1]));
    convert(format, parts.get(1), options);
  }

  private static void convert(DataframeConverter format, byte[] file, Map<String, String> given) {
    format.recognises(ByteBuffer.wrap(file));
    Map<String, String> metadata = new HashMap<>();
    given.forEach((key, value) -> metadata.put("millrace:" + key, value));
    Stream.of("dates", "decimal", "header", "delimiter")
        .forEach(key -> metadata.remove("millrace:" + key));
    ConversionOptions options = ConversionOptions.of(metadata);
    String delimiter = given.getOrDefault("delimiter", "");
    TextHints hints =
        new TextHints(
            given.containsKey("dates")
                ? List.of(TextHints.DateOrder.values()).get(given.get("dates").length() % 3)
                : null,
            given.containsKey("decimal") ? given.get("decimal").equals(",") : null,
            given.getOrDefault("header", "").matches("[0-9]")
                ? Integer.valueOf(given.get("header"))
                : null,
            options.indexes().stream()
                .flatMap(index -> ConversionOptions.columnsOf(index).stream())
                .collect(Collectors.toSet()),
            delimiter.matches("[,;\t |:]") ? delimiter.charAt(0) : null);
    convert(format.open(FuzzedInput.source(file), hints, LISTENER), options);
  }

  private static void convert(TableReader table, ConversionOptions options) {
    try (table) {
      Conversion conversion =
          new Conversion(
              table, "input", "input", StoreId.recording("fuzz", "table"), options, note -> {});
      // A few bytes of valid Parquet or Arrow can stand for billions of equal rows.
      MessageBatch slice;
      for (int i = 0; i < MAX_SLICES && (slice = conversion.next(1)) != null; i++) {
        slice.decode(FuzzedBags.READ_BACK);
      }
    }
  }

  static List<byte[]> csvSeeds() throws IOException {
    List<byte[]> seeds =
        new ArrayList<>(
            FuzzedInput.texts(
                "index=t:ms\nscalars=true\n%%\nt,a,b\n1,2.5,-3e2\n2,NaN,\n3,4,5\n",
                "index=when\ntimezone=Europe/Berlin\ntime_offset=-1.5s\n%%\nwhen;x\n2024-10-27 01:59:59;1,5\n2024-10-27 02:30:00;2,5\n2024-10-27 02:10:00;3\n",
                "index=day+clock\ndates=dmy\n%%\nday,clock,v\n01/02/2024,11:59:59 PM,1\n02/02/2024,12:00:01 AM,2\n",
                "index=clock:rollover\n%%\nclock\tv [m/s]\n23:59:59.5\t1\n00:00:01\t2\n",
                "index=stamp=sec+nanosec\n%%\nsec,nanosec,ok\n1700000000,5,true\n1700000001,6,false\n",
                "index=n\nmap=x,y,z=/p:Points3D:positions;r=/p:Points3D:radii\n%%\nn,x,y,z,r\n1,1,2,3,4\n",
                "index=n\nentity=/cars\nentity_column=who\nskip_null_times=true\n%%\nn,who,note\n1,a/b,\"x,\"\"y\"\"\nz\"\n,c,d\n",
                "static=true\n%%\n/a:Points2D:positions,/b:TextLog:text\n\"[[1,2],[3,4]]\",hello\n",
                "header=2\ndelimiter=|\ndecimal=,\n%%\ntitle\na|b\n1,5|0x1F\n",
                "\n%%\n\uFEFFsep=;\r\nTime (s);v\r\n0.5;1\r\n"));
    try (Stream<Path> files = Files.list(Path.of("fixtures/awkward"))) {
      for (Path file : files.sorted().toList()) {
        if (file.toString().matches(".*\\.(csv|txt|dat|lvm)")) {
          seeds.add(FuzzedInput.joined(new byte[0], Files.readAllBytes(file)));
        }
      }
    }
    return seeds;
  }

  static List<byte[]> jsonLinesSeeds() {
    return FuzzedInput.json(
        "index=t:s\nscalars=true\n%%\n{'t':1.5,'a':{'b':[1,2],'c':null}}\n{'t':2,'a':{'b':[],'c':'x'}}\n",
        "index=when\n%%\n{'when':'2024-02-29T12:30:00Z','big':18446744073709551615,'n':NaN}\n",
        "entity_column=who\n%%\n[{'who':'a','v':[[1.5],[true]]},{'who':'b','v':[{'k':1}]}]",
        "\n%%\n{'/p:Points3D:positions':[[1,2,3]],'/p:Points3D:colors':[255],'frame':1}\n",
        "\n%%\n{'a':1}\n{'a':'cut");
  }

  /** The files that pyarrow wrote with {@code rerun/table_seeds.py}. */
  static List<byte[]> fixtures(String ending) throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("fixtures/seeds"))) {
      for (Path file : files.filter(one -> one.toString().endsWith(ending)).sorted().toList()) {
        seeds.add(Files.readAllBytes(file));
      }
    }
    return seeds;
  }
}
