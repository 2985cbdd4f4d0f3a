package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;

/** Converting the three kinds of bag, as they get more messages or more topics. */
public final class BagJobs {
  private static final int USUAL_TOPICS = 20;
  private static final int MESSAGES_PER_TOPIC = 20;

  private BagJobs() {}

  public static void manyMessages(Meter meter, int messages) throws Exception {
    convert(meter, new SampleBag(Math.min(messages, USUAL_TOPICS), messages));
  }

  public static void manyTopics(Meter meter, int topics) throws Exception {
    convert(meter, new SampleBag(topics, topics * MESSAGES_PER_TOPIC));
  }

  private static void convert(Meter meter, SampleBag bag) throws Exception {
    convert(meter, "MCAP import", bag.writeMcap(meter.file("drive.mcap")), bag);
    convert(meter, "ROS 1 import", bag.writeRos1(meter.file("drive.bag")), bag);
    convert(meter, "ROS 2 import, SQLite", bag.writeRos2(meter.file("drive.db3")), bag);
  }

  private static void convert(Meter meter, String feature, Path file, SampleBag bag)
      throws Exception {
    Path output = meter.file("drive.rrd");
    meter.command(feature, "convert", file, "--scalars", "-o", output);
    assertThat(Series.inRecording(output)).isEqualTo(Series.upTo(bag.messages()));
    Files.delete(file);
    Files.delete(output);
  }
}
