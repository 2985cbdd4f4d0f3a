package dev.millrace.internal.inputs;

import dev.millrace.chunk.arrow.Field;
import dev.millrace.itests.FuzzedInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The fuzz target for folders named KEY=VALUE. It is in this package to reach their parser. */
public final class FuzzedPartitions {
  private FuzzedPartitions() {}

  /** Each line gives the folders of one part. Only what a file system accepts is kept. */
  public static void folders(byte[] input) throws IOException {
    Path root = FuzzedInput.emptyFolder("partitions");
    for (String line : FuzzedInput.text(input).lines().limit(3).toList()) {
      Path folder = root;
      for (String name : line.replaceAll("[^ -~]", "").split("/", 3)) {
        String plain = name.replace("/", "");
        folder = folder.resolve("k" + plain.substring(0, Math.min(200, plain.length())));
      }
      Files.write(Files.createDirectories(folder).resolve("part.parquet"), new byte[0]);
    }
    PartFolder table = PartFolder.of(root);
    if (table != null) {
      for (Field key : table.keys()) {
        table.parts.forEach(part -> table.valueOf(key, part));
      }
    }
  }

  public static List<byte[]> seeds() {
    return FuzzedInput.texts(
        "day=2024-02-29/robot=7\nday=2024-03-01 10%3A00%3A00/robot=-12",
        "site=a%2Fb+c%/n=__HIVE_DEFAULT_PARTITION__\nsite=%C3%A9/n=999999999999999999");
  }
}
